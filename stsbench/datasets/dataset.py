"""A labelled dataset in memory, from the catalogue or from a user's file."""

import logging
import math
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from stsbench.config.schema import LabelledFile
from stsbench.datasets.layout import parse_number
from stsbench.datasets.normalise import Pair, normalise
from stsbench.datasets.reader import read_pairs, rereadable
from stsbench.datasets.table import as_text
from stsbench.errors import UserError, line_error
from stsbench.resources.catalogue import catalogue
from stsbench.resources.sources import source_digest, source_file
from stsbench.storage import digest
from stsbench.textfile import TextFile

log = logging.getLogger(__name__)

_SCALE = (0.0, 5.0)


@dataclass(frozen=True)
class Rows:
    pairs: list[Pair]  # normalised
    gold: np.ndarray  # from 0 to 5, and NaN for a pair that has no label or no text
    lines: list[int]
    verbatim: list[Pair]

    @cached_property
    def scored(self) -> np.ndarray:
        return np.flatnonzero(~np.isnan(self.gold))

    @cached_property
    def scored_pairs(self) -> list[Pair]:
        return [self.pairs[row] for row in self.scored]


@dataclass(frozen=True)
class Dataset:
    """Nothing is downloaded or read until `rows` is used."""

    name: str
    file: LabelledFile | None = None  # None for a dataset of the catalogue

    @cached_property
    def digest(self) -> str:
        if not self.file:
            return source_digest(self.name)
        paths = filter(None, (Path(self.file.file), _gold_beside(Path(self.file.file))))
        reading = [self.file.scale or _SCALE, self.file.columns, self.file.encoding, self.file.sheet]
        return digest([source_digest(str(path)) for path in paths], reading)

    @cached_property
    def rows(self) -> Rows:
        if self.file:
            rows = read_labelled(self.file)
            if unscored := len(rows.pairs) - len(rows.scored):
                log.info(
                    "%s: %d of %d pairs lack a label or a text, and are not used to fit or evaluate.",
                    self.name,
                    unscored,
                    len(rows.pairs),
                )
            return rows
        return _read_corpus(self.name)


@cache
def _read_corpus(name: str) -> Rows:
    """Pinned, so every run in a process can share one reading."""
    scale, columns = {"sick": ((1, 5), "2,3,4"), "stsb": ((0, 5), None)}.get(name[:4], ((0, 5), "2,3,1"))
    return read_labelled(
        LabelledFile(file=str(source_file(name)), scale=scale, columns=columns), quotes=False
    )


def dataset_names() -> list[str]:
    return [name for name, resource in catalogue().items() if resource.corpus and "/" in name]


def read_labelled(entry: LabelledFile, quotes: bool = True) -> Rows:
    path = Path(entry.file)
    with read_pairs(path, entry.columns, entry.encoding, entry.sheet, labelled=True, quotes=quotes) as file:
        rows, column = list(file), file.layout.label
    if gold_path := _gold_beside(path):
        name, labels = str(gold_path), list(first_fields(gold_path))
        if len(labels) < (rows[-1].line if rows else 0) or any(
            text for _, text in labels[rows[-1].line if rows else 0 :]
        ):
            raise UserError(
                f"{gold_path} has {len(labels)} lines and {path} has {len(rows)} pairs. "
                "They must match line for line."
            )
        labels = [labels[row.line - 1] for row in rows]
    else:
        assert column is not None
        name, labels = str(path), [(row.line, as_text(row.cells[column])) for row in rows]
    pairs = [(normalise(row.pair[0]), normalise(row.pair[1])) for row in rows]
    gold = parse_labels(name, labels, entry.scale or _SCALE)
    gold[[not all(pair) for pair in pairs]] = math.nan
    return Rows(pairs, gold, [row.line for row in rows], [row.pair for row in rows])


def first_fields(path: Path) -> Iterator[tuple[int, str]]:
    """The first field of each line, as the official scorer reads gold and system files."""
    with ExitStack() as stack:
        for number, line in enumerate(TextFile(rereadable(path, stack), str(path), None).lines(), 1):
            yield number, "".join(line.split("\t")[0].split()[:1])


def parse_labels(
    name: str, labels: Sequence[tuple[int, str]], scale: tuple[float, float] | None
) -> np.ndarray:
    """Labels by line, moved from `scale`, if there is one, to 0–5. A blank one is NaN."""
    values = np.full(len(labels), math.nan)
    for row, (line, text) in enumerate(labels):
        if not text.strip():
            continue
        if (value := parse_number(text)) is None or math.isinf(value):
            raise line_error(name, line, f"{text[:40]!r} is not a number. Correct it, or leave it empty.")
        if scale and not scale[0] <= value <= scale[1]:
            fix = (
                "Correct it, or state the file's scale in the config, as in {file: pairs.tsv, scale: "
                "[0, 100]}."
            )
            raise line_error(
                name,
                line,
                f"the label {text.strip()} is outside the scale {scale[0]:g} to {scale[1]:g}. {fix}",
            )
        values[row] = value
    return (values - scale[0]) * (5 / (scale[1] - scale[0])) if scale else values


def _gold_beside(path: Path) -> Path | None:
    if not path.name.lower().startswith("sts.input"):
        return None
    gold = path.with_name(f"{path.name[:4]}gs{path.name[9:]}")
    if not gold.is_file():
        raise UserError(f"The labels of {path} belong in {gold.name} beside it, and there is no such file.")
    return gold
