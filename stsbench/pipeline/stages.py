"""The download, preprocess, featurize and predict stages. Each brings what it needs up to date."""

import json
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from stsbench.config.schema import Mean
from stsbench.datasets.dataset import Dataset
from stsbench.datasets.normalise import Pair
from stsbench.errors import UserError
from stsbench.neural import edits
from stsbench.pipeline.annotations import annotations_of
from stsbench.pipeline.feature_set import FeatureSet
from stsbench.pipeline.featurize import featurize
from stsbench.pipeline.runs import Run
from stsbench.pipeline.scorer import Scorer
from stsbench.pipeline.training import train
from stsbench.resources.catalogue import catalogue
from stsbench.resources.fetching import fetch
from stsbench.storage import digest, file_digest, lock, write_json, write_text
from stsbench.text import annotate


def needed_resources(run: Run) -> list[str]:
    names = run.features.sources + [
        dataset.name for dataset in [*run.training_sets, *run.tests] if not dataset.file
    ]
    if run.teacher:
        names += [*needed_resources(run.teacher), *annotate.SOURCES, *edits.SOURCES, "all-MiniLM-L6-v2"]
    return [name for name in dict.fromkeys(names) if name in catalogue()]


def download(runs: Sequence[Run]) -> dict[str, Path]:
    return {
        name: fetch(name) for name in dict.fromkeys(name for run in runs for name in needed_resources(run))
    }


def preprocess(run: Run, jobs: int | None = None) -> int:
    """Annotate the run's sentences, if any feature reads annotations. Returns how many there are."""
    download([run])
    pairs = (pair for group in _pair_groups(run) for pair in group)
    return len(annotations_of(pairs, run.config.preprocess, jobs)) if run.features.depth else 0


def featurize_run(run: Run, jobs: int | None = None) -> FeatureSet:
    """Compute the features that have no weights of their own. The others must wait for `train`."""
    download([run])
    fixed = run.features.only(run.features.features.keys() - run.features.tuned.keys())
    featurize(fixed, _pair_groups(run), jobs)
    return fixed


def predict(run: Run, tests: Sequence[Dataset], jobs: int | None = None) -> list[np.ndarray]:
    """Bring each test set's prediction file up to date, and return its scores."""
    if not tests:
        raise UserError(
            f"{run.name} has no test sets. "
            "Add `test:` to its config, name some with --test, or score a file with -i."
        )
    with lock(run.folder):
        folder = train(run, jobs)
        scorers = {subset: folder.scorer(subset) for subset in {run.subset_for(test.name) for test in tests}}
        index_path = run.folder / "predictions" / "index.json"
        index = _read_index(index_path)

        def stamp(test: Dataset) -> str | None:
            path = prediction_path(run, test)
            return (
                digest(
                    scorers[run.subset_for(test.name)].key,
                    run.config.preprocess.verbatim_corpora,
                    test.digest,
                    file_digest(path),
                )
                if path.is_file()
                else None
            )

        stale = [test for test in tests if stamp(test) != index.get(test.name, "")]
        for subset, scorer in sorted(scorers.items()):
            group = [test for test in stale if run.subset_for(test.name) == subset]
            for test, scores in zip(group, score_datasets(scorer, group, jobs), strict=True):
                write_text(
                    prediction_path(run, test),
                    "".join("\n" if math.isnan(score) else f"{score:.7f}\n" for score in scores),
                )
                index[test.name] = stamp(test)
                write_json(index_path, index)
        return [
            np.array([float(line or "nan") for line in prediction_path(run, test).read_text().splitlines()])
            for test in tests
        ]


def score_datasets(scorer: Scorer, datasets: Sequence[Dataset], jobs: int | None) -> list[np.ndarray]:
    groups = list(map(scorer.features.pairs_of, datasets))
    return list(map(scorer.from_values, groups, featurize(scorer.features, groups, jobs)))


def prediction_path(run: Run, test: Dataset) -> Path:
    return run.folder / "predictions" / f"{test.name}.txt"


def _pair_groups(run: Run) -> list[list[Pair]]:
    """Training needs features for its labelled pairs alone, and only if a regressor is fitted."""
    fitted = [] if isinstance(run.config.model, Mean) else run.training_sets
    return [dataset.rows.scored_pairs for dataset in fitted] + list(map(run.features.pairs_of, run.tests))


def _read_index(path: Path) -> dict[str, str | None]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}
