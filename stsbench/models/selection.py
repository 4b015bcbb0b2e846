"""Choose columns from the training data."""

import heapq
from collections.abc import Sequence

import numpy as np

_PATIENCE = 5  # Weka's default: stop after this many expansions without a better subset


def feature_of(column: str) -> str:
    return column.partition(".")[0]


def best_columns(
    columns: Sequence[str], values: np.ndarray, gold: np.ndarray, features: Sequence[str]
) -> list[int]:
    """Every column, except that each of `features` keeps only the one that correlates best with gold."""
    relevance = _correlations(values, gold)[-1]
    groups = [
        [place for place, column in enumerate(columns) if feature_of(column) == feature]
        for feature in features
    ]
    dropped = {place for group in groups for place in sorted(group, key=lambda place: -relevance[place])[1:]}
    return [place for place in range(len(columns)) if place not in dropped]


def select_by_correlation(values: np.ndarray, gold: np.ndarray) -> list[int]:
    """Hall's CFS: maximise k·r̄_cf / √(k + k(k − 1)·r̄_ff) by forward best-first search."""
    correlations = _correlations(values, gold)

    def merit(subset: tuple[int, ...]) -> float:
        return correlations[-1, subset].sum() / np.sqrt(correlations[np.ix_(subset, subset)].sum())

    waiting: list[tuple[float, tuple[int, ...]]] = [(0.0, ())]
    tried: set[tuple[int, ...]] = set()
    best: tuple[int, ...] = (0,)
    best_merit, stale = 0.0, 0
    while waiting and stale < _PATIENCE:
        _, subset = heapq.heappop(waiting)
        stale += 1
        for column in range(values.shape[1]):
            if column not in subset and (grown := tuple(sorted((*subset, column)))) not in tried:
                tried.add(grown)
                heapq.heappush(waiting, (-(score := merit(grown)), grown))
                if score > best_merit + 1e-9:
                    best, best_merit, stale = grown, score, 0
    return list(best)


def _correlations(values: np.ndarray, gold: np.ndarray) -> np.ndarray:
    """Absolute correlations among the columns, with gold last. A constant column has none."""
    with np.errstate(invalid="ignore", divide="ignore"):
        correlations = np.nan_to_num(abs(np.corrcoef(values.T, gold)))
    np.fill_diagonal(correlations, 1)
    return correlations
