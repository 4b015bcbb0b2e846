"""Write a pair file's rows back, each with its score."""

import csv
import gzip
import io
import json
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import date, time, timedelta
from itertools import chain, count, islice
from pathlib import Path
from typing import IO, Any

from stsbench.datasets.headers import plain
from stsbench.datasets.reader import PairFile
from stsbench.datasets.table import ABSENT, Quoted, as_text
from stsbench.errors import UserError

_FORMATS = {
    ".tsv": "tsv",
    ".tab": "tsv",
    ".txt": "tsv",
    ".csv": "csv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
    ".xlsx": "xlsx",
}
_OTHER_FORMATS = (".xls", ".ods", ".json", ".zip", ".bz2", ".xz", ".zst", ".feather", ".html")
_XLSX_ROWS, _XLSX_CHARACTERS = 1_048_576, 32_767
_XLSX_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_NEEDS_QUOTES = re.compile('[\t\r\n]|^"')

Rows = Iterator[list[Any]]


class Writer:
    """Refuses, before anything is scored, an output that could not hold the rows."""

    def __init__(self, source: PairFile, target: Path | None, scores_only: bool) -> None:
        self._source, self._scores_only = source, scores_only
        name = target.name.lower() if target else ""
        self._gzip = name.endswith(".gz")
        suffix = Path(name.removesuffix(".gz")).suffix
        if suffix in _OTHER_FORMATS or (self._gzip and suffix in (".xlsx", ".parquet")):
            raise UserError(
                f"Cannot write {target}. "
                "End the name in .tsv, .csv, .jsonl (each perhaps with .gz), .parquet or .xlsx."
            )
        table = source.table
        like_input = (
            "jsonl"
            if table.format == "jsonl" and not scores_only
            else "tsv"
            if table.delimiter == "\t"
            else "csv"
        )
        self._format = _FORMATS.get(suffix, like_input)
        if self._format == "xlsx" and (
            source.count >= _XLSX_ROWS or (source.longest_cell > _XLSX_CHARACTERS and not scores_only)
        ):
            raise UserError(
                f"A sheet holds {_XLSX_ROWS:,} rows and {_XLSX_CHARACTERS:,} characters in a "
                f"cell, and {table.name} has more. Write .tsv instead."
            )

    def write(self, file: IO[bytes], scores: Iterable[float]) -> None:
        """`scores` has one for each pair, and NaN for a pair without."""
        rounded = (None if math.isnan(score) else round(score, 4) for score in scores)
        if self._scores_only:
            names, rows = ["score"], ([score] for score in rounded)
        else:
            names, width = self._names(), self._source.width
            rows = (
                [*row.cells, *[None] * (width - len(row.cells)), score]
                for row, score in zip(self._source, rounded, strict=True)
            )
        header = [] if self._scores_only or not self._source.layout.header else [names]
        if self._format == "parquet":
            _write_parquet(
                file, _distinct(names), rows, None if self._scores_only else self._source.table.schema
            )
        elif self._format == "xlsx":
            _write_xlsx(file, header, rows)
        else:
            stream: Any = gzip.GzipFile("", "wb", 6, file, mtime=0) if self._gzip else file
            lines = (
                _jsonl_lines(_distinct(names), rows)
                if self._format == "jsonl"
                else self._delimited_lines(header, rows)
            )
            for line in lines:
                stream.write(line.encode("utf-8", "backslashreplace"))
            if self._gzip:
                stream.close()

    def _names(self) -> list[str]:
        layout = self._source.layout
        names = [*(layout.header or ())]
        sentences = {layout.first: "sentence1", layout.second: "sentence2"}
        names += [
            sentences.get(column, f"column{column + 1}") for column in range(len(names), self._source.width)
        ]
        return [*names, _unused("score", names)]

    def _delimited_lines(self, header: list[list[str]], rows: Rows) -> Iterator[str]:
        delimiter = "," if self._source.table.delimiter == "\t" else self._source.table.delimiter
        verbatim = self._source.table.format == "delimited" and self._source.table.delimiter == "\t"

        def line(cells: list[str]) -> str:
            if self._format == "tsv" or len(cells) == 1:
                return "\t".join(_tsv_cell(cell, verbatim) for cell in cells) + "\n"
            buffer = io.StringIO()
            csv.writer(buffer, delimiter=delimiter).writerow(cells)
            return buffer.getvalue()[:-2] + "\n"

        yield from map(line, header)
        for *cells, score in rows:
            yield line([*map(as_text, cells), "" if score is None else f"{score:.4f}"])


def _tsv_cell(cell: str, verbatim: bool) -> str:
    """A TSV's own cells go back as they came, stray quotes and all."""
    quote = isinstance(cell, Quoted) if verbatim else _NEEDS_QUOTES.search(cell)
    return '"' + cell.replace('"', '""') + '"' if quote else cell


def _unused(name: str, names: list[str]) -> str:
    taken = set(map(plain, names))
    return next(
        new for number in count(1) if plain(new := name if number == 1 else f"{name}_{number}") not in taken
    )


def _distinct(names: list[str]) -> list[str]:
    """JSON and Parquet cannot have two columns of one name."""
    distinct: list[str] = []
    for name in names:
        distinct.append(_unused(name, names + distinct) if name in distinct else name)
    return distinct


def _jsonl_lines(names: list[str], rows: Rows) -> Iterator[str]:
    for cells in rows:
        record = {
            name: None if cell != cell else cell
            for name, cell in zip(names, cells, strict=True)
            if cell is not ABSENT
        }
        yield json.dumps(record, ensure_ascii=False, default=str) + "\n"


def _write_parquet(file: IO[bytes], names: list[str], rows: Rows, original: Any) -> None:
    import pyarrow
    from pyarrow import parquet

    types = original.types if original else [pyarrow.string()] * (len(names) - 1)
    schema = pyarrow.schema(zip(names, [*types, pyarrow.float64()], strict=True))
    with parquet.ParquetWriter(file, schema) as writer:
        while batch := list(islice(rows, 8192)):
            *columns, scores = zip(*batch, strict=True)
            if not original:
                columns = [
                    tuple(None if cell in (None, ABSENT) else _encodable(as_text(cell)) for cell in column)
                    for column in columns
                ]
            writer.write_batch(pyarrow.record_batch([*columns, scores], schema=schema))


def _write_xlsx(file: IO[bytes], header: list[list[str]], rows: Rows) -> None:
    from lxml.etree import SerialisationError
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("scores")

    def stored(value: Any) -> Any:
        exact = isinstance(value, int | float) and abs(value) < 1e15  # a sheet keeps 15 digits
        if (
            value is None
            or exact
            or (isinstance(value, date | time | timedelta) and not getattr(value, "tzinfo", None))
        ):
            return value
        cell = WriteOnlyCell(sheet)
        # Set past openpyxl's guesses, which would make a formula of "=1+1" and an error of "#N/A".
        cell._value = _XLSX_UNSAFE.sub(lambda match: f"_x{ord(match[0]):04X}_", _encodable(as_text(value)))
        cell.data_type = "s"
        return cell

    try:
        with closing(sheet):
            for cells in chain(header, rows):
                sheet.append([stored(cell) for cell in cells])
    except SerialisationError as error:  # how lxml reports a full disk
        raise OSError(f"the sheet could not be written ({error})") from error
    book.save(file)


def _encodable(text: str) -> str:
    """JSON can hold half of a surrogate pair, which UTF-8 cannot."""
    return text.encode("utf-8", "backslashreplace").decode()
