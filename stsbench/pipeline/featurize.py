"""The featurize stage's cache: an entry for each feature on each list of pairs, shared between runs."""

import logging
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from stsbench import progress
from stsbench.datasets.normalise import Pair
from stsbench.folders import data_folder
from stsbench.models.selection import feature_of
from stsbench.pipeline.annotations import annotations_of
from stsbench.pipeline.feature_set import FeatureSet, pieces_of
from stsbench.pipeline.workers import chunked, parallel_map
from stsbench.resources.fetching import fetch_missing
from stsbench.storage import cached_folder, digest, is_intact
from stsbench.text.sentence import Sentence

log = logging.getLogger(__name__)

_Task = tuple[FeatureSet, list[Pair], dict[str, Sentence] | None]


def featurize(
    features: FeatureSet, groups: Sequence[Sequence[Pair]], jobs: int | None = None
) -> list[np.ndarray]:
    """The columns for each group of normalised pairs. Only what the cache lacks is computed."""
    keys = {name: features.key(name) for name in features.features}
    entries = [
        {name: data_folder() / "features" / key / pairs for name, key in keys.items()}
        for pairs in map(digest, groups)
    ]
    lacking = [
        features.only(name for name, folder in entry.items() if not is_intact(folder)) for entry in entries
    ]
    work = [
        (needed, pairs, entry)
        for needed, pairs, entry in zip(lacking, groups, entries, strict=True)
        if needed.features and pairs
    ]
    if work:
        _compute(features.only(name for needed, _, _ in work for name in needed.features), work, jobs)
    return [
        np.hstack([_read(folder) for folder in entry.values()])
        if pairs and entry
        else np.zeros((len(pairs), len(features.columns)))
        for pairs, entry in zip(groups, entries, strict=True)
    ]


def _compute(
    features: FeatureSet, work: list[tuple[FeatureSet, Sequence[Pair], dict[str, Path]]], jobs: int | None
) -> None:
    fetch_missing(features.sources)
    known = annotations_of(
        (pair for needed, pairs, _ in work if needed.depth for pair in pairs), features.preprocess, jobs
    )
    chunks = [list(chunked(pairs)) for _, pairs, _ in work]

    def tasks() -> Iterator[_Task]:
        for (needed, _, _), group in zip(work, chunks, strict=True):
            for chunk in group:
                yield (
                    needed,
                    chunk,
                    {text: known[text] for pair in pieces_of(chunk).pairs for text in pair}
                    if needed.depth
                    else None,
                )

    total = sum(len(pairs) for _, pairs, _ in work)
    log.info("Computing %s for %d pairs.", ", ".join(features.features), total)
    results = parallel_map(_run_task, tasks(), jobs, features.threaded)
    with progress.track("Computing features", total) as advance:
        for (needed, _, entry), group in zip(work, chunks, strict=True):
            parts = []
            for part in islice(results, len(group)):
                parts.append(part)
                advance(len(part))
            columns = dict(zip(needed.columns, np.vstack(parts).T, strict=True))
            for name in needed.features:
                cached_folder(
                    entry[name],
                    partial(
                        _write,
                        {column: values for column, values in columns.items() if feature_of(column) == name},
                    ),
                )
        next(results, None)  # lets the workers' pool end normally


def _run_task(task: _Task) -> np.ndarray:
    features, pairs, annotations = task
    return features.compute(pairs, annotations)


def _write(columns: dict[str, np.ndarray], folder: Path) -> None:
    import pyarrow
    from pyarrow import parquet

    parquet.write_table(pyarrow.table(columns), folder / "columns.parquet")


def _read(folder: Path) -> np.ndarray:
    from pyarrow import parquet

    return np.column_stack(
        [column.to_numpy() for column in parquet.ParquetFile(folder / "columns.parquet").read().columns]
    )
