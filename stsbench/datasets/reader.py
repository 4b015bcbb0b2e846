"""The one reader of pair files."""

import logging
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from stsbench.datasets.formats import open_table
from stsbench.datasets.layout import Layout, find_layout
from stsbench.datasets.normalise import MAX_CHARACTERS, Pair, normalise, too_long
from stsbench.datasets.table import Table, as_text, is_blank, trimmed
from stsbench.errors import UserError, line_error
from stsbench.textfile import MAX_ROW_CHARACTERS, oversized

log = logging.getLogger(__name__)

_NAMED_LINES = 10


class PairRow(NamedTuple):
    line: int
    cells: list[Any]
    pair: Pair  # as the file has it


@dataclass
class PairFile:
    """A file that has been checked to its end. Iterating reads it again, a row at a time."""

    path: Path
    table: Table
    layout: Layout
    reading: tuple[str | None, str | None]  # the encoding and sheet that the user chose
    count: int = 0
    width: int = 0
    longest_cell: int = 0
    _skipped: int = 0  # empty rows between pairs

    def __iter__(self) -> Iterator[PairRow]:
        name, layout = self.table.name, self.layout
        started, gap, self._skipped = False, 0, 0
        for line, cells in self.table.rows():
            if line <= layout.header_line or is_blank(cells):
                gap += started
                continue
            started, gap, self._skipped = True, 0, self._skipped + gap
            if self.table.format == "xlsx":  # a sheet stores no empty cells, and none can shift
                cells = cells + [None] * (layout.fields - len(cells))
            elif len(cells) < layout.fields or (
                len(cells) > layout.most_fields and len(trimmed(cells)) > layout.most_fields
            ):
                mark = {"\t": "tab", ",": "comma", ";": "semicolon"}.get(
                    self.table.delimiter, self.table.delimiter
                )
                fix = (
                    f"Add the missing {mark}."
                    if len(cells) < layout.fields
                    else f"Put a cell that holds a {mark} in double quotes."
                )
                raise line_error(name, line, f"expected {layout.fields} fields, found {len(cells)}. {fix}")
            first, second = cells[layout.first], cells[layout.second]
            if isinstance(first, dict | list | bytes) or isinstance(second, dict | list | bytes):
                raise line_error(
                    name, line, "a sentence must be text. Choose the sentence columns with --columns."
                )
            yield PairRow(line, cells, (as_text(first), as_text(second)))

    def check(self) -> None:
        """Find every fault before any work is done, and say what will not be scored."""
        name, empty, empties = self.table.name, [], 0
        self.width = len(self.layout.header or ())
        for line, cells, pair in self:
            if max(map(len, pair)) > MAX_CHARACTERS:
                raise line_error(name, line, too_long(pair))
            if not all(text[:1].isalnum() or normalise(text) for text in pair):
                empties += 1
                empty += [str(line)] * (empties <= _NAMED_LINES)
            self.longest_cell = max(self.longest_cell, *(len(as_text(cell)) for cell in cells))
            if self.longest_cell > MAX_ROW_CHARACTERS:
                raise oversized(name, line)
            self.count += 1
            self.width = max(self.width, len(cells))
        if blanks := self._skipped:
            log.info("%s: skipped %d empty row%s between pairs.", name, blanks, "s" * (blanks > 1))
        if empty:
            more = f" and {empties - len(empty)} more" if empties > len(empty) else ""
            log.warning(
                "%s, line%s %s%s: a sentence is empty, so the pair has no score.",
                name,
                "s" * (empties > 1),
                ", ".join(empty),
                more,
            )


@contextmanager
def read_pairs(
    source: Path,
    columns: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    labelled: bool = False,
    quotes: bool = True,
) -> Iterator[PairFile]:
    """Open and check a pair file, or standard input for `-`."""
    name = "standard input" if str(source) == "-" else str(source)
    with ExitStack() as stack:
        path = rereadable(source, stack)
        official = source.name.lower().startswith("sts.input")
        table = open_table(path, name, encoding, sheet, quotes and not official)
        file = PairFile(
            path, table, find_layout(table, columns, labelled and not official, official), (encoding, sheet)
        )
        file.check()
        yield file


def rereadable(source: Path, stack: ExitStack) -> Path:
    """The file itself, or a private copy of what a pipe holds."""
    if str(source) != "-":
        if not source.exists() or source.is_dir():
            raise UserError(
                f"{source} is a folder, not a file." if source.is_dir() else f"There is no file {source}."
            )
        if source.is_file():
            return source
    copy = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="stsbench-")), "input")
    with copy.open("wb") as file:
        shutil.copyfileobj(
            sys.stdin.buffer if str(source) == "-" else stack.enter_context(source.open("rb")), file
        )
    return copy
