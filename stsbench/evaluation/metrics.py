"""Pearson, Spearman and mean absolute error, for each set and aggregated, on the data and on resamples of it.

A resample is a count for each pair. Counts need no sorting to be ranked, which keeps the bootstrap quick.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

METRICS = ("pearson", "spearman", "mae")
AGGREGATIONS = ("weighted", "mean", "pooled")
RESAMPLES = 2000
_BLOCK_CELLS = 250_000

# By set name or aggregation, then by metric.
Figures = dict[tuple[str, str], np.ndarray]


@dataclass(frozen=True)
class Scored:
    """One test set's labelled pairs."""

    name: str
    gold: np.ndarray
    system: np.ndarray

    @property
    def undefined(self) -> str | None:
        """Why this set has no correlation, if it has none."""
        if len(self.gold) < 2:
            return "it has fewer than two labelled pairs"
        if np.ptp(self.gold) == 0:
            return "its gold scores are all the same"
        return "the system's scores are all the same" if np.ptp(self.system) == 0 else None


def measure(sets: Sequence[Scored]) -> dict[tuple[str, str], float]:
    """Each figure, keyed by (set or aggregation, metric). An undefined one is NaN."""
    return {
        key: float(values[0])
        for key, values in _figures(sets, [np.ones((1, len(one.gold))) for one in sets]).items()
    }


def resample(sets: Sequence[Scored], seed: int, resamples: int = RESAMPLES) -> Figures:
    """Each figure on bootstrap resamples within each set. Systems on the same sets get the same resamples."""
    blocks = [_figures(sets, counts) for counts in _counts([len(one.gold) for one in sets], seed, resamples)]
    return {key: np.concatenate([block[key] for block in blocks]) for key in blocks[0]}


def pearson(first: np.ndarray, second: np.ndarray) -> float:
    return float(_pearson(first, second, np.ones((1, len(first))))[0])


def _counts(sizes: list[int], seed: int, resamples: int) -> Iterator[list[np.ndarray]]:
    random = np.random.default_rng(seed)
    step = max(1, _BLOCK_CELLS // max(1, sum(sizes)))
    for start in range(0, resamples, step):
        rows = min(step, resamples - start)
        draws = [
            random.integers(size or 1, size=(rows, size)) + size * np.arange(rows)[:, None] for size in sizes
        ]
        yield [
            np.bincount(draw.ravel(), minlength=draw.size).reshape(draw.shape).astype(float) for draw in draws
        ]


def _figures(sets: Sequence[Scored], counts: list[np.ndarray]) -> Figures:
    each = np.array([_metrics(one.gold, one.system, count) for one, count in zip(sets, counts, strict=True)])
    sizes = np.array([len(one.gold) for one in sets])
    rows = {one.name: values for one, values in zip(sets, each, strict=True)}
    with np.errstate(invalid="ignore"):
        rows["weighted"] = np.tensordot(sizes / sizes.sum(), each, 1)
    rows["mean"] = each.mean(0)
    gold, system = np.concatenate([one.gold for one in sets]), np.concatenate([one.system for one in sets])
    rows["pooled"] = _metrics(gold, system, np.hstack(counts)) if len(sets) > 1 else each[0]
    return {
        (name, metric): row
        for name, values in rows.items()
        for metric, row in zip(METRICS, values, strict=True)
    }


def _metrics(gold: np.ndarray, system: np.ndarray, counts: np.ndarray) -> np.ndarray:
    if not len(gold):
        return np.full((len(METRICS), len(counts)), np.nan)
    spearman = _pearson(_ranks(gold, counts), _ranks(system, counts), counts)
    return np.array([_pearson(gold, system, counts), spearman, counts @ abs(gold - system) / len(gold)])


def _pearson(x: np.ndarray, y: np.ndarray, counts: np.ndarray) -> np.ndarray:
    x, y = (values - values.mean(-1, keepdims=True) for values in (x, y))
    shares = counts / counts.shape[1]

    def mean(values: np.ndarray) -> np.ndarray:
        return shares @ values if values.ndim == 1 else np.einsum("ij,ij->i", shares, values)

    mean_x, mean_y, square_x, square_y = mean(x), mean(y), mean(x * x), mean(y * y)
    variance_x, variance_y = square_x - mean_x**2, square_y - mean_y**2
    varies = (variance_x > 1e-12 * square_x) & (variance_y > 1e-12 * square_y)
    return (
        (mean(x * y) - mean_x * mean_y) / np.sqrt(np.where(varies, variance_x * variance_y, np.nan))
    ).clip(-1, 1)


def _ranks(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Each value's rank in each resample. Ties share their mean rank."""
    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    up_to = counts.take(values.argsort(), axis=1).cumsum(1).take(sizes.cumsum() - 1, axis=1)
    return (up_to - np.diff(up_to, prepend=0) / 2).take(group, axis=1)
