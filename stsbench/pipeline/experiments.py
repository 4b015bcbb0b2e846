"""Cross-validation, sweeps and ablation. None of them changes a run's models."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
import yaml

from stsbench import progress
from stsbench.config.schema import DEFAULT_SUBSET
from stsbench.datasets.dataset import Dataset
from stsbench.datasets.overlap import Seen
from stsbench.errors import UserError
from stsbench.evaluation.metrics import Scored, measure, pearson
from stsbench.evaluation.tables import Cell, Table
from stsbench.pipeline.evaluate import scored
from stsbench.pipeline.examples import Examples, LeakFilter
from stsbench.pipeline.featurize import featurize
from stsbench.pipeline.runs import Run, open_run
from stsbench.pipeline.scorer import Scorer
from stsbench.pipeline.stages import score_datasets
from stsbench.pipeline.training import fit, fit_model, load_scorer, recalibrate


def cross_validate(run: Run, folds: int, jobs: int | None = None) -> float:
    """Pearson over the held-out predictions on the default subset. All fitting is inside the folds."""
    from sklearn.model_selection import KFold

    if not run.needs_training or run.stored:
        raise UserError(
            f"Cross-validation needs a config with training data, and {run.name} is not one. "
            "Add some, as in --set 'train=[sts2015/*]'."
        )
    if run.config.distil:
        raise UserError(
            f"{run.name} cannot be cross-validated: its teacher has seen every fold. Use --set distil=null."
        )
    leaks = LeakFilter(run)
    examples = leaks.clean(Examples.of(run.subsets[DEFAULT_SUBSET]))
    if folds > len(examples):
        raise UserError(f"{run.name} has {len(examples)} training pairs, too few for {folds} folds.")
    scores = np.zeros(len(examples))
    with progress.track(f"Cross-validating {run.name}", folds, "folds") as advance:
        for inside, held_out in KFold(folds, shuffle=True, random_state=0).split(scores):
            scores[held_out] = _score(
                fit(run, examples.take(inside), leaks, jobs), examples.take(held_out), jobs
            )
            advance(1)
    return pearson(examples.gold, scores)


def develop(run: Run, development: Sequence[Dataset], jobs: int | None = None) -> float:
    """Weighted Pearson on the development sets, after training on the rest of the default subset."""
    tested = Seen.of([pair for test in run.tests for pair in test.rows.pairs])
    held_out = []
    for dataset in development:
        clean = ~tested.has_pairs(dataset.rows.scored_pairs)
        if not clean.any():
            raise UserError(
                f"{dataset.name} has no labelled pairs outside the test sets of {run.name}. "
                "Never choose settings on a test set."
            )
        held_out.append(Examples.of([dataset]).take(clean))
    if not run.needs_training:
        scorer = load_scorer(run)
    elif rest := [dataset for dataset in run.subsets[DEFAULT_SUBSET] if dataset not in development]:
        leaks = LeakFilter(run, also=development)
        scorer = fit(run, leaks.clean(Examples.of(rest)), leaks, jobs)
    else:
        raise UserError(
            f"The development sets are all of {run.name}'s training data. Choose fewer, or use --cv."
        )
    return measure(
        [Scored(part.datasets[0].name, part.gold, _score(scorer, part, jobs)) for part in held_out]
    )["weighted", "pearson"]


def sweep(
    reference: str,
    overrides: Sequence[str],
    grid: Sequence[str],
    development: Sequence[Dataset],
    folds: int,
    jobs: int | None,
) -> Table:
    """Rank every combination of `grid`, whose entries read KEY=A,B,C."""
    axes = [_axis(entry) for entry in grid]
    runs = {
        values: open_run(
            reference, [*overrides, *(f"{key}={value}" for (key, _), value in zip(axes, values, strict=True))]
        )
        for values in product(*(values for _, values in axes))
    }
    scores = {
        values: develop(run, development, jobs) if development else cross_validate(run, folds, jobs)
        for values, run in runs.items()
    }
    ranked = sorted(scores, key=lambda values: math.inf if math.isnan(scores[values]) else -scores[values])
    method = (
        f"Weighted Pearson on {', '.join(dataset.name for dataset in development)}"
        if development
        else f"Pearson by {folds}-fold cross-validation"
    )
    rows: list[list[Cell]] = [[rank, *values, scores[values]] for rank, values in enumerate(ranked, 1)]
    return Table(
        f"Sweep of {reference}",
        ["Rank", *(key for key, _ in axes), "Pearson"],
        rows,
        [f"{method}. No test set was scored."],
    )


def ablate(run: Run, jobs: int | None = None) -> Table:
    """Pearson on the test sets with every feature, with each alone, and with each left out."""
    if not run.tests:
        raise UserError(f"{run.name} has no test sets. Add `test:` to its config.")
    names = list(run.features.features)
    variants = {"all features": names}
    if len(names) > 1:
        variants |= {f"only {name}": [name] for name in names}
        variants |= {f"without {name}": [other for other in names if other != name] for name in names}
    leaks = LeakFilter(run)
    sets: dict[str, dict[str, Scored]] = {label: {} for label in variants}
    for subset in dict.fromkeys(run.subset_for(test.name) for test in run.tests):
        tests = [test for test in run.tests if run.subset_for(test.name) == subset]
        features = load_scorer(run, subset, jobs).all_features
        featurize(features, list(map(features.pairs_of, tests)), jobs)
        examples = leaks.clean(Examples.of(run.subsets.get(subset, [])))
        with progress.track(f"Ablating {run.name}", len(variants), "models") as advance:
            for label, kept in variants.items():
                scorer = fit_model(run.config.model, features.only(kept), examples, jobs)
                scorer, _ = recalibrate(run, subset, scorer, leaks, jobs)
                sets[label] |= {
                    test.name: scored(test, scores)
                    for test, scores in zip(tests, score_datasets(scorer, tests, jobs), strict=True)
                }
                advance(1)
    columns = [*(test.name for test in run.tests), "weighted"]
    figures = {label: measure(list(found.values())) for label, found in sets.items()}
    rows: list[list[Cell]] = [
        [label, *(found[column, "pearson"] for column in columns)] for label, found in figures.items()
    ]
    return Table(
        f"Ablation of {run.name}",
        ["Features", *columns],
        rows,
        ["Pearson on the test sets, with the regressor refitted for each row."],
    )


def _score(scorer: Scorer, examples: Examples, jobs: int | None) -> np.ndarray:
    return scorer.from_values(examples.pairs, examples.values(scorer.features, jobs))


def _axis(entry: str) -> tuple[str, list[str]]:
    """Commas inside a value's own brackets do not split it."""
    key, _, listed = entry.partition("=")
    text = f"[{listed}]"
    try:
        node: Any = yaml.compose(text, yaml.SafeLoader)
        values = [text[item.start_mark.index : item.end_mark.index] for item in node.value]
    except (yaml.YAMLError, AttributeError, RecursionError):
        values = []
    if not key or not values:
        raise UserError(f"--over {entry}: expected KEY=A,B,C, as in --over model.alpha=1,10,100.")
    return key, values
