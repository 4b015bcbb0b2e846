"""Intervals and paired tests from bootstrap resamples."""

from collections.abc import Sequence

import numpy as np


def interval(resampled: np.ndarray) -> tuple[float, float] | None:
    """The percentile 95% interval, or None where over 5% of the resamples have no value."""
    if np.isnan(resampled).mean() > 0.05:
        return None
    low, high = np.nanpercentile(resampled, [2.5, 97.5])
    return float(low), float(high)


def paired_p(differences: np.ndarray) -> float:
    """The two-sided p-value of "no difference", from two systems' differences on the same resamples."""
    differences = differences[~np.isnan(differences)].round(12)
    rarer_side = min((differences <= 0).sum(), (differences >= 0).sum())
    return min(1.0, 2 * float(rarer_side + 1) / (len(differences) + 1))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction for making several comparisons."""
    order = np.argsort(p_values)
    adjusted = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1)[order.argsort()].tolist()
