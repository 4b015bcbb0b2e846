"""The preprocess stage's store: each distinct sentence is annotated once, for all runs."""

import logging
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import fields
from functools import partial
from pathlib import Path

from stsbench import progress
from stsbench.config.schema import Preprocess
from stsbench.datasets.normalise import Pair
from stsbench.folders import data_folder
from stsbench.pipeline.feature_set import pieces_of
from stsbench.pipeline.workers import parallel_map
from stsbench.resources.sources import source_digest
from stsbench.storage import cached_folder, digest, is_intact, lock
from stsbench.text import annotate
from stsbench.text.preprocess import preprocess
from stsbench.text.sentence import Sentence

log = logging.getLogger(__name__)

_FIELDS = [field.name for field in fields(Sentence)]
_TASK_SENTENCES = 500
_SHARD_SENTENCES = 20_000


def annotations_of(pairs: Iterable[Pair], settings: Preprocess, jobs: int | None) -> dict[str, Sentence]:
    texts = (text for pair in pieces_of(list(pairs)).pairs for text in pair)
    return preprocess(texts, settings, partial(stored_annotate, jobs=jobs))


def stored_annotate(texts: Sequence[str], jobs: int | None) -> list[Sentence]:
    """Read what is stored, and annotate and store the rest, at full depth so that any run can use it."""
    store = (
        data_folder() / "annotations" / digest(annotate.VERSION, list(map(source_digest, annotate.SOURCES)))
    )
    known = _read(store, texts)
    if missing := [text for text in dict.fromkeys(texts) if text not in known]:
        log.info("Annotating %d sentences.", len(missing))
        with progress.track("Annotating", len(missing), "sentences") as advance:
            for shard in _slices(missing, _SHARD_SENTENCES):
                sentences = []
                for done in parallel_map(
                    annotate.annotate, _slices(shard, _TASK_SENTENCES), jobs, threads=False
                ):
                    sentences += done
                    advance(len(done))
                cached_folder(store / digest(shard), partial(_write, shard, sentences))
                known.update(zip(shard, sentences, strict=True))
    return [known[text] for text in texts]


def _read(store: Path, texts: Sequence[str]) -> dict[str, Sentence]:
    from pyarrow import parquet

    known: dict[str, Sentence] = {}
    for shard in sorted(store.glob("[!.]*")) if texts else ():
        with lock(shard):
            if not is_intact(shard):
                log.warning("The cache entry %s is damaged; rebuilding it.", shard)
                shutil.rmtree(shard, ignore_errors=True)
                continue
            columns = parquet.read_table(
                shard / "sentences.parquet", filters=[("text", "in", list(texts))]
            ).to_pydict()
        known.update(zip(columns["text"], map(Sentence, *(columns[name] for name in _FIELDS)), strict=True))
    return known


def _write(texts: list[str], sentences: list[Sentence], folder: Path) -> None:
    import pyarrow
    from pyarrow import parquet

    columns = {name: [getattr(sentence, name) for sentence in sentences] for name in _FIELDS}
    parquet.write_table(pyarrow.table({"text": texts, **columns}), folder / "sentences.parquet")


def _slices(texts: list[str], size: int) -> list[list[str]]:
    return [texts[start : start + size] for start in range(0, len(texts), size)]
