"""TSV and CSV."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from stsbench.datasets.headers import sentence_columns
from stsbench.datasets.table import SAMPLE_ROWS, Quoted, Row, Table, is_blank
from stsbench.errors import UserError, line_error
from stsbench.textfile import MAX_ROW_CHARACTERS, TextFile

_OTHER_DELIMITERS = ",;|"
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*+)"(?=\t|\Z)')
_OPEN_CELL = re.compile(r'(?:^|\t)"(?:[^"]|"")*+\Z')
_EXCEL_HINT = re.compile(r"sep=(.)\s*")
_CELL_LINES = 200


def delimited_table(file: TextFile, quotes: bool) -> Table:
    """Without `quotes`, as in the official files, every tab splits and every quote is text."""
    if not quotes:
        return Table(
            file.name, "delimited", lambda: enumerate((_bare(line).split("\t") for line in file.lines()), 1)
        )
    sample = list(islice((line for line in file.lines() if line.strip()), SAMPLE_ROWS))
    delimiter = _delimiter(file.name, sample)
    if delimiter == "\t":
        width = _tsv_width(sample)
        return Table(file.name, "delimited", lambda: _tsv_rows(file.lines(), width))
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    return Table(file.name, "delimited", lambda: _csv_rows(file, delimiter), delimiter=delimiter)


def _delimiter(name: str, sample: list[str]) -> str:
    if sample and (hint := _EXCEL_HINT.fullmatch(sample[0])):
        return hint[1]
    for line in sample[:20]:
        for delimiter in "\t" + _OTHER_DELIMITERS:
            if sentence_columns([cell.strip().strip('"') for cell in line.split(delimiter)]):
                return delimiter
    tabbed = sum("\t" in line for line in sample)
    if 2 * tabbed >= len(sample) and not any(
        line.startswith('"') and line.count('","') for line in sample[:1]
    ):
        return "\t"
    regular = {}
    for delimiter in _OTHER_DELIMITERS:
        with suppress(csv.Error):
            rows = [row for row in csv.reader(sample, delimiter=delimiter) if len(row) > 1]
            # A comma with a space after it is prose, and splitting there would invent pairs.
            widths = Counter(
                len(row)
                for row in rows
                if delimiter == "|" or not all(re.match(r" \D", cell) for cell in row[1:])
            )
            regular[delimiter] = max(widths.values(), default=0)
    best = [delimiter for delimiter, count in regular.items() if count == max(regular.values()) > tabbed]
    if len(best) > 1:
        raise UserError(
            f"{name}: its columns could be split at {' or at '.join(map(repr, best))}. "
            f"Add a header row, such as sentence1{best[-1]}sentence2."
        )
    return best[0] if best else "\t"


def _tsv_width(sample: list[str]) -> int:
    """The number of cells in a row: the header's, or else the commonest."""
    rows = [cells for _, cells in _tsv_rows(iter(sample), None) if len(cells) > 1]
    for cells in rows[:20]:
        if sentence_columns(cells):
            return len(cells)
    return Counter(map(len, rows)).most_common(1)[0][0] if rows else 2


def _tsv_rows(lines: Iterator[str], width: int | None) -> Iterator[Row]:
    """A quote is text, unless it wraps a whole cell as a spreadsheet writes it.

    Such a cell may hold tabs and line breaks. But lines that are whole rows by themselves stay rows,
    so that two stray quotes never swallow what lies between them.
    """
    ahead: deque[str] = deque()
    number = 1
    while line := ahead.popleft() if ahead else next(lines, ""):
        used = [line]
        if '"' not in line:
            cells = _bare(line).split("\t")
        else:
            cells = _split(_bare(line), width)
            while (
                _OPEN_CELL.search(text := "".join(used))
                and len(used) < _CELL_LINES
                and len(text) < MAX_ROW_CHARACTERS
            ):
                if not (more := ahead.popleft() if ahead else next(lines, "")):
                    break
                used.append(more)
            if len(used) > 1:
                joined = _quoted_cells(_bare("".join(used)))
                if _is_one_row(used, joined, width):
                    cells = joined
                else:
                    ahead.extendleft(reversed(used[1:]))
                    used = [line]
        yield number, cells
        number += len(used)


def _is_one_row(lines: list[str], joined: list[str], width: int | None) -> bool:
    if len(joined) != (width or len(joined)) or any(
        "\n" in cell or "\r" in cell for cell in joined if not isinstance(cell, Quoted)
    ):
        return False
    filled = [line for line in lines if line.strip()]
    tabs_inside = any("\t" in cell for cell in joined)
    # A line that is a row by itself, inside the quotes, is far likelier to follow a stray quote.
    return not tabs_inside or sum(line.count("\t") + 1 >= (width or 2) for line in filled) < 2


def _split(line: str, width: int | None) -> list[str]:
    cells = _quoted_cells(line)
    if any("\t" in cell for cell in cells) and (len(cells) < 2 or line.count("\t") + 1 == width):
        return [_quoted_cells(cell)[0] for cell in line.split("\t")]
    return cells


def _quoted_cells(text: str) -> list[str]:
    cells: list[str] = []
    start = 0
    while start <= len(text):
        if match := _QUOTED_CELL.match(text, start):
            cells.append(Quoted(match[1].replace('""', '"')))
            end = match.end()
        else:
            end = text.find("\t", start) % (len(text) + 1)
            cells.append(text[start:end])
        start = end + 1
    return cells


def _bare(line: str) -> str:
    return line.removesuffix("\n").removesuffix("\r")


def _csv_rows(file: TextFile, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(file.lines(), delimiter=delimiter, strict=True)
    number = 1
    try:
        for cells in reader:
            if number > 1 or is_blank(cells) or not _EXCEL_HINT.fullmatch(delimiter.join(cells)):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        fix = (
            "In a CSV file, wrap a cell that holds a quote in quotes, and double the ones inside: "
            '"say ""no""".'
        )
        raise line_error(
            file.name, number, f"a quoted cell is not closed properly ({error}). {fix}"
        ) from error
