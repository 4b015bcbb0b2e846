"""Optimal one-to-one alignment (DTSim, section 3.2.1), for words and for chunks."""

import numpy as np


def optimal_links(similarity: np.ndarray, threshold: float) -> list[tuple[int, int]]:
    """The matching of greatest weight, once similarities under `threshold` are zero."""
    from scipy.optimize import linear_sum_assignment

    weights = similarity * (similarity >= threshold)
    rows, columns = linear_sum_assignment(weights, maximize=True)
    return [(i, j) for i, j in zip(rows.tolist(), columns.tolist(), strict=True) if weights[i, j]]


def optimal_score(similarity: np.ndarray, threshold: float) -> float:
    """2 · Σ sim(w1, w2) / (|S1| + |S2|), over the optimal alignment."""
    if not similarity.size:
        return 0.0
    return 2 * sum(similarity[link] for link in optimal_links(similarity, threshold)) / sum(similarity.shape)
