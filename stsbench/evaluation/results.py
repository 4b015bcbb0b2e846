"""Systems' figures with their intervals, comparisons and signatures, as the JSON that `evaluate` prints."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import stsbench
from stsbench.errors import UserError
from stsbench.evaluation.metrics import AGGREGATIONS, METRICS, RESAMPLES, Figures, Scored, measure, resample
from stsbench.evaluation.significance import holm, interval, paired_p

Results = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class System:
    name: str
    sets: list[Scored]
    data_hash: str
    config_hash: str = "outside"
    published: dict[str, float] = field(default_factory=dict)
    contaminated: dict[str, int] = field(default_factory=dict)  # by set: the pairs that it was trained on


def results_of(systems: Sequence[System], seed: int = 0) -> Results:
    """Each system after the first is also compared with the first, if they have the same test data."""
    names = [system.name for system in systems]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise UserError(f"Two of the systems are named {repeated[0]}. Rename one.")
    resampled = [resample(system.sets, seed) for system in systems]
    results = {
        system.name: _describe(system, figures, seed)
        for system, figures in zip(systems, resampled, strict=True)
    }
    first, tests = results[names[0]]["weighted_pearson"], []
    for system, figures in zip(systems[1:], resampled[1:], strict=True):
        own = results[system.name]["weighted_pearson"]
        if system.data_hash == systems[0].data_hash and None not in (first, own):
            differences = figures["weighted", "pearson"] - resampled[0]["weighted", "pearson"]
            tests.append(
                {
                    "against": names[0],
                    "metric": "weighted_pearson",
                    "difference": own - first,
                    "interval": interval(differences),
                    "p": paired_p(differences),
                }
            )
            results[system.name]["comparison"] = tests[-1]
    for test, corrected in zip(tests, holm([test["p"] for test in tests]), strict=True):
        test["p_holm"] = corrected
    return results


def _describe(system: System, resampled: Figures, seed: int) -> dict[str, Any]:
    figures = measure(system.sets)

    def block(keys: dict[str, tuple[str, str]]) -> dict[str, Any]:
        values = {name: None if math.isnan(figures[key]) else figures[key] for name, key in keys.items()}
        return values | {"intervals": {name: interval(resampled[key]) for name, key in keys.items()}}

    datasets = {
        one.name: {
            "n": len(one.gold),
            **block({metric: (one.name, metric) for metric in METRICS}),
            "undefined": one.undefined,
            "contaminated": system.contaminated.get(one.name),
        }
        for one in system.sets
    }
    signature = (
        f"stsbench:{stsbench.__version__}|data:{system.data_hash[:10]}|aggregation:weighted-by-size"
        f"|config:{system.config_hash[:10]}|bootstrap:{RESAMPLES}|seed:{seed}"
    )
    return {
        "datasets": datasets,
        "n": sum(len(one.gold) for one in system.sets),
        **block(
            {
                f"{aggregation}_{metric}": (aggregation, metric)
                for metric in METRICS
                for aggregation in AGGREGATIONS
            }
        ),
        "contaminated": sum(system.contaminated.values()) if system.contaminated else None,
        "published": system.published,
        "signature": signature,
    }
