"""The evaluate stage, for runs and for other systems' output files."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from stsbench.datasets.dataset import Dataset, first_fields, parse_labels
from stsbench.errors import UserError, line_error
from stsbench.evaluation.metrics import AGGREGATIONS, Scored
from stsbench.evaluation.results import Results, System, results_of
from stsbench.pipeline.dataset_names import find_datasets, is_missing
from stsbench.pipeline.run_folder import RunFolder
from stsbench.pipeline.runs import Run
from stsbench.pipeline.stages import predict
from stsbench.storage import digest, lock, write_json


def evaluate(
    runs: Sequence[Run],
    tests: Sequence[Dataset] = (),
    outside: Sequence[Path] = (),
    seed: int = 0,
    jobs: int | None = None,
) -> Results:
    """Evaluate on each run's own test sets, or on `tests`. Only the former is kept as the run's metrics."""
    results = results_of(systems_of(runs, tests, outside, jobs), seed)
    for run in runs if not tests else ():
        with lock(run.folder):
            write_json(
                run.folder / "metrics.json",
                {key: value for key, value in results[run.name].items() if key != "comparison"},
            )
    return results


def systems_of(
    runs: Sequence[Run], tests: Sequence[Dataset], outside: Sequence[Path], jobs: int | None
) -> list[System]:
    systems = [system_of(run, tests or run.tests, jobs) for run in runs]
    return systems + [_outside_system(path, tests or runs[0].tests) for path in outside]


def system_of(run: Run, tests: Sequence[Dataset], jobs: int | None) -> System:
    tests = list(tests)
    with lock(run.folder):
        sets = [scored(test, scores) for test, scores in zip(tests, predict(run, tests, jobs), strict=True)]
        seen = {
            subset: RunFolder(run).seen(subset) for subset in {run.subset_for(test.name) for test in tests}
        }
    contaminated = {
        test.name: int(seen[run.subset_for(test.name)].has_pairs(test.rows.scored_pairs).sum())
        for test in tests
    }
    names = [test.name for test in tests]
    # A published mean is over the published sets, and means nothing beside any others.
    listed = [key for key in run.config.published if "/" in key] or [test.name for test in run.tests]
    published = {
        key: value for key, value in run.config.published.items() if key in names or set(names) == set(listed)
    }
    return System(run.name, sets, _data_hash(tests), run.fingerprint, published, contaminated)


def scored(test: Dataset, scores: np.ndarray) -> Scored:
    if test.name in AGGREGATIONS:
        raise UserError(f"A test set cannot be named {test.name}, which is an aggregation. Rename it.")
    return Scored(test.name, test.rows.gold[test.rows.scored], scores[test.rows.scored])


def named_datasets(names: Sequence[str]) -> list[Dataset]:
    try:
        found = [
            dataset for name in names for dataset in find_datasets(name, Path()) if not is_missing(dataset)
        ]
    except LookupError as unknown:
        raise UserError(str(unknown)) from None
    found = list(dict.fromkeys(found))
    if names and not found:
        raise UserError(
            f"{', '.join(names)} cannot be downloaded. Name your own copy's STS.input file instead."
        )
    if len({dataset.name for dataset in found}) < len(found):
        raise UserError("Two of these test files have the same name. Rename one.")
    return found


def official_systems(gold: Path, outputs: Sequence[Path]) -> list[System]:
    """As the task's scorer reads them: the first field of each line, where the gold line is not blank."""
    labels = parse_labels(str(gold), list(first_fields(gold)), None)
    kept = ~np.isnan(labels)
    return [
        System(
            str(path),
            [Scored(gold.name, labels[kept], _read_output(path, kept, str(gold))[kept])],
            digest(labels.tolist()),
        )
        for path in outputs
    ]


def _outside_system(path: Path, tests: Sequence[Dataset]) -> System:
    if len(tests) > 1 and not path.is_dir():
        raise UserError(
            f"{path} must be a folder with a file for each test set, such as {tests[0].name}.txt. "
            "Or choose one set with --test."
        )
    files = [path / f"{test.name}.txt" if path.is_dir() else path for test in tests]
    sets = [
        scored(test, _read_output(file, ~np.isnan(test.rows.gold), test.name))
        for test, file in zip(tests, files, strict=True)
    ]
    return System(str(path), sets, _data_hash(tests))


def _read_output(path: Path, needed: np.ndarray, gold_name: str) -> np.ndarray:
    fields = list(first_fields(path))
    if len(fields) != len(needed):
        raise UserError(
            f"{path} has {len(fields)} lines and {gold_name} has {len(needed)}. "
            "A system needs a line for every pair, scored or not."
        )
    scores = parse_labels(
        str(path),
        [(line, text if wanted else "") for (line, text), wanted in zip(fields, needed, strict=True)],
        None,
    )
    if (lacking := needed & np.isnan(scores)).any():
        raise line_error(
            str(path), int(lacking.argmax()) + 1, "there is no score for a pair that has a gold score."
        )
    return scores


def _data_hash(tests: Sequence[Dataset]) -> str:
    return digest([test.digest for test in tests])
