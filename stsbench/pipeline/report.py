"""Gather what the HTML report shows."""

import math
from collections.abc import Sequence

import numpy as np

from stsbench.datasets.dataset import Dataset
from stsbench.evaluation.metrics import Scored, measure
from stsbench.evaluation.report import Miss, Section, render
from stsbench.evaluation.results import results_of
from stsbench.models.selection import feature_of
from stsbench.pipeline.evaluate import system_of
from stsbench.pipeline.explain import matches_of
from stsbench.pipeline.featurize import featurize
from stsbench.pipeline.run_folder import RunFolder
from stsbench.pipeline.runs import Run
from stsbench.pipeline.scorer import Scorer

_MISSES = 5
_SHUFFLES = 3


def report(runs: Sequence[Run], tests: Sequence[Dataset], jobs: int | None) -> str:
    sections = [_section(run, tests or run.tests, jobs) for run in runs]
    return render(sections, results_of([section.system for section in sections]))


def _section(run: Run, tests: Sequence[Dataset], jobs: int | None) -> Section:
    system = system_of(run, tests, jobs)
    scorers = [RunFolder(run).scorer(run.subset_for(test.name)) for test in tests]
    misses = []
    for test, scorer, one in zip(tests, scorers, system.sets, strict=True):
        worst = np.argsort(-abs(one.gold - one.system))[:_MISSES]
        matches = matches_of(scorer.all_features, [test.rows.scored_pairs[row] for row in worst])
        misses += [
            Miss(test.name, one.gold[row], one.system[row], found)
            for row, found in zip(worst, matches, strict=True)
        ]
    misses.sort(key=lambda miss: -abs(miss.gold - miss.score))
    whole = measure(system.sets)["weighted", "pearson"]
    return Section(
        system,
        run.config.description,
        {} if math.isnan(whole) else _importance(whole, tests, scorers, jobs),
        misses,
    )


def _importance(
    whole: float, tests: Sequence[Dataset], scorers: Sequence[Scorer], jobs: int | None
) -> dict[str, float]:
    """The fall in weighted Pearson when each feature is shuffled, the largest first."""
    random = np.random.default_rng(0)
    tables = [
        featurize(scorer.features, [scorer.features.pairs_of(test)], jobs)[0][test.rows.scored]
        for test, scorer in zip(tests, scorers, strict=True)
    ]

    def shuffled(name: str) -> float:
        sets = []
        for test, scorer, values in zip(tests, scorers, tables, strict=True):
            moved = [feature_of(column) == name for column in scorer.features.columns]
            scores = scorer.from_values(
                test.rows.scored_pairs, np.where(moved, random.permutation(values), values)
            )
            sets.append(Scored(test.name, test.rows.gold[test.rows.scored], scores))
        return measure(sets)["weighted", "pearson"]

    names = dict.fromkeys(name for scorer in scorers for name in scorer.features.features)
    falls = {name: whole - float(np.mean([shuffled(name) for _ in range(_SHUFFLES)])) for name in names}
    return dict(sorted(falls.items(), key=lambda item: -item[1]))
