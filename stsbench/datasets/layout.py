"""Work out, from a table's first rows, where its header is and which columns hold what."""

import logging
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import islice, pairwise

from stsbench.datasets.headers import label_columns, plain, sentence_columns
from stsbench.datasets.table import SAMPLE_ROWS, Table, as_text, is_blank, trimmed
from stsbench.errors import UserError, line_error, suggest

log = logging.getLogger(__name__)

_TITLE_ROWS = 20
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
_NAME = re.compile(r"[^\W\d][\w\-]*")

_TextRow = tuple[int, list[str]]


@dataclass(frozen=True)
class Layout:
    header: list[str] | None
    header_line: int  # the last line that is not data
    first: int
    second: int
    label: int | None
    fields: int  # that every row must have
    most_fields: int  # after which a row's cells must be empty


def parse_number(text: str) -> float | None:
    """The value of "3.5" or "3,5"."""
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def find_layout(table: Table, columns: str | None, labelled: bool, official: bool) -> Layout:
    """`columns` is the user's choice, by name or by number from 1: two sentences, and perhaps a label."""
    filled = (
        (line, [as_text(cell) for cell in cells]) for line, cells in table.rows() if not is_blank(cells)
    )
    sample = list(islice(filled, SAMPLE_ROWS))
    if not sample and not table.header:
        raise UserError(
            f"{table.name} is empty. It needs a pair on each line: two sentences with a tab between them."
        )
    chosen = [part.strip() for part in columns.split(",")] if columns else []
    if columns and len(chosen) not in (2, 3):
        raise UserError(
            f"--columns takes two sentence columns, and then the label's if there is one: not {columns}."
        )
    header_line, header = (0, table.header) if table.header else _find_header(table.name, sample, chosen)
    rows = [cells for line, cells in sample if line > header_line]
    benchmark = not header and len(rows[0]) >= 7 and rows[0][0].startswith("main-")
    if header:
        fields, most = len(trimmed(header)), len(header)
    elif official or benchmark:  # some of their rows end in two notes on the sentences' sources
        fields, most = (7, 9) if benchmark else (2, 4)
    elif table.format == "xlsx":
        fields, most = 2, max(map(len, rows))
    else:
        most = max(
            2,
            Counter(len(row) for row in rows if len(row) > 1).most_common(1)[0][0]
            if max(map(len, rows)) > 1
            else 2,
        )
        fields = max(2, min(most, max(len(trimmed(row)) for row in rows)))
    by_column = [
        [row[column].strip() for row in rows if column < len(row) and row[column].strip()]
        for column in range(max(most, 2))
    ]
    if chosen:
        found = [_column(table.name, part, header, most) for part in chosen]
        if len(set(found)) < len(found):
            raise UserError(f"--columns {columns} names a column twice.")
    elif benchmark:
        found = [5, 6, 4]
    elif official:
        found = [0, 1]
    else:
        found = _sentences(table.name, header, by_column[: max(fields, 2)], rows)
    if labelled and len(found) == 2:
        found.append(_label(table.name, header, by_column, found))
    if not header and len(rows) > 2 and _looks_named(rows, found[:2]):
        log.warning(
            "%s, line %d is read as a pair. If it is a header, name its columns with --columns.",
            table.name,
            sample[0][0],
        )
    return Layout(
        header,
        header_line,
        found[0],
        found[1],
        found[2] if labelled else None,
        max(fields, max(found) + 1),
        most,
    )


def _find_header(name: str, sample: list[_TextRow], chosen: list[str]) -> tuple[int, list[str] | None]:
    wanted = {plain(part) for part in chosen if not part.isdecimal()}
    for place, (line, cells) in enumerate(sample[:_TITLE_ROWS]):
        above, below = sample[:place], [row for _, row in sample[place + 1 :]]
        named = (wanted and wanted <= set(map(plain, cells))) or sentence_columns(cells)
        if named or (all(len(trimmed(row)) == 1 for _, row in above) and _heads(cells, below)):
            for number, row in above:
                if _could_be_pair(row):
                    fix = (
                        "Remove what is not a pair, or add a header such as sentence1, "
                        "sentence2 as the first line."
                    )
                    raise line_error(
                        name, number, f"this looks like a pair, but line {line} looks like the header. {fix}"
                    )
            if above or not named:
                log.info("%s: line %d is read as the header, and the pairs start below it.", name, line)
            return line, cells
    return 0, None


def _could_be_pair(cells: list[str]) -> bool:
    """Unlike a title, or a note such as "Exported:" beside a date."""
    texts = [
        cell for cell in cells if len(cell.split()) > 2 or re.fullmatch(r"\D*[^\W\d][.?!]?", cell.strip())
    ]
    return len(texts) > 1


def _heads(cells: list[str], below: list[list[str]]) -> bool:
    """Whether a row of unusual names is a header: it has a name above a column of numbers."""
    names = trimmed(cells)
    if len(names) < 3 or any(
        len(cell.split()) > 3 or cell.strip().endswith((".", "?", "!")) or parse_number(cell) is not None
        for cell in names
    ):
        return False
    under = (
        [row[column] for row in below if column < len(row) and row[column].strip()]
        for column, cell in enumerate(names)
        if cell.strip()
    )
    return any(column and all(parse_number(cell) is not None for cell in column) for column in under)


def _looks_named(rows: list[list[str]], columns: list[int]) -> bool:
    single = [
        all(_NAME.fullmatch(row[column].strip()) for column in columns)
        for row in rows
        if len(row) > max(columns)
    ]
    return sum(single) == 1 and single[0]


def _column(name: str, part: str, header: list[str] | None, width: int) -> int:
    if found := [column for column, cell in enumerate(header or ()) if plain(cell) == plain(part)]:
        if len(found) > 1:
            raise UserError(
                f"{name} has {len(found)} columns named {part}. Give --columns their numbers, from 1."
            )
        return found[0]
    if part.isdecimal() and len(part) < 9 and 1 <= int(part) <= width:
        return int(part) - 1
    hint = suggest(part, header) if header else "No header row has all the names given."
    raise UserError(f"{name} has no column {part}. {hint} Columns may also be numbers from 1 to {width}.")


def _sentences(
    name: str, header: list[str] | None, by_column: list[list[str]], rows: list[list[str]]
) -> list[int]:
    named = sentence_columns(header or ())
    if len(named) == 1:
        return list(named[0])
    # A column of numbers beside a column of text is an id or a label, and half of each pair is missing.
    if len(by_column) == 2 and (len(rows) < 3 or len(set(map(_is_numeric, by_column))) == 1):
        return [0, 1]
    texts = [column for column, cells in enumerate(by_column) if cells and not _is_numeric(cells)]
    # Beside two columns of sentences, a column of single words is an id or a category.
    prose = [
        column
        for column in texts
        if any(" " in cell and re.search(r"[^\W\d]{2}", cell) for cell in by_column[column])
    ]
    for candidates in (texts, prose):
        if len(candidates) == 2:
            return candidates
    if len(texts) < 2:
        raise UserError(
            f"{name} has {len(texts)} column of text, and a pair needs two. "
            "Split them with a tab, or choose them, as in --columns 1,2."
        )
    names = [cell.strip() for cell in header or max(rows[:1], key=len)] + [""] * len(by_column)
    listing = ", ".join(f"{column + 1} ({names[column][:30]!r})" for column in texts)
    by_name = all(_NAME.fullmatch(names[column]) for column in texts) and len(
        {names[column] for column in texts}
    ) == len(texts)
    example = ",".join(names[column] if by_name else str(column + 1) for column in texts[:2])
    raise UserError(
        f"{name} has {len(texts)} text columns: {listing}. Choose two, as in --columns {example}."
    )


def _label(name: str, header: list[str] | None, by_column: list[list[str]], sentences: list[int]) -> int:
    others = [column for column, cells in enumerate(by_column) if cells and column not in sentences]
    found = [column for column in label_columns(header or ()) if column not in sentences]
    if len(found) != 1:
        found = [
            column
            for column in found or others
            if _is_numeric(by_column[column]) and not _counts_rows(by_column[column])
        ]
    if not found and len(others) == 1 and not (header and _counts_rows(by_column[others[0]])):
        found = others
    if len(found) == 1:
        return found[0]
    problem = (
        f"columns {' and '.join(str(column + 1) for column in found)} could each be the label"
        if found
        else "no column holds labels"
    )
    example = f"{sentences[0] + 1},{sentences[1] + 1},{(found or others or [len(by_column)])[0] + 1}"
    raise UserError(
        f"{name}: {problem}. Name the label's column `gold`, or choose it, as in --columns "
        f"{example} (in a config: `columns: {example}`)."
    )


def _is_numeric(cells: list[str]) -> bool:
    """Mostly numbers. The odd bad label then gets an error of its own, with its line."""
    return 2 * sum(parse_number(cell) is not None for cell in cells) > len(cells)


def _counts_rows(cells: list[str]) -> bool:
    return len(cells) > 1 and all(
        a.isdecimal() and b.isdecimal() and float(b) > float(a) for a, b in pairwise(cells)
    )
