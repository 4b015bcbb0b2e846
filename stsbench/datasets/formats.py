"""Open a file of any supported format as a table. The content decides, not the extension."""

import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import Any

from stsbench.datasets.delimited import delimited_table
from stsbench.datasets.table import ABSENT, Row, Table, is_blank
from stsbench.errors import UserError, line_error
from stsbench.textfile import MAX_ROW_CHARACTERS, TextFile, oversized

_UNPACKED_BYTES = 100_000_000
_LARGEST_RATIO = 100
_XLSX_ESCAPE = re.compile("_x(00[01][0-9A-F]|005F|FFF[EF])_")


def open_table(path: Path, name: str, encoding: str | None, sheet: str | None, quotes: bool) -> Table:
    with path.open("rb") as file:
        magic = file.read(5)
    if magic.startswith(b"PAR1") and not magic[4:].decode("latin-1").isprintable():
        return _parquet(path, name)
    if magic.startswith(b"PK\x03\x04"):
        return _xlsx(path, name, sheet)
    if magic.startswith(b"\xd0\xcf\x11\xe0"):
        raise UserError(f"{name} is an old .xls workbook, or has a password. Save it as a plain .xlsx.")
    text = TextFile(path, name, encoding)
    first = next((line.strip() for line in text.lines() if line.strip()), "")
    if re.match(r'\[\s*\{\s*"|\[$', first):
        raise UserError(f"{name} is one JSON array. Write one object a line (JSONL), as `jq -c '.[]'` does.")
    if re.match(r'\{\s*"[^\t]*":', first) and (first.endswith("}") or "\t" not in first):
        return _jsonl(text)
    return delimited_table(text, quotes)


def _jsonl(file: TextFile) -> Table:
    def objects() -> Iterator[tuple[int, dict[str, Any]]]:
        for number, line in enumerate(file.lines(), 1):
            try:
                value = json.loads(line) if line.strip() else {}
            except (ValueError, RecursionError) as error:
                raise line_error(
                    file.name, number, f"this is not valid JSON ({error}). Write one object a line."
                ) from error
            if not isinstance(value, dict):
                raise line_error(
                    file.name, number, 'expected an object, as in {"sentence1": "…", "sentence2": "…"}.'
                )
            yield number, value

    keys = list(dict.fromkeys(key for _, value in objects() for key in value))
    return Table(
        file.name,
        "jsonl",
        lambda: ((line, [value.get(key, ABSENT) for key in keys]) for line, value in objects()),
        keys,
    )


@contextmanager
def _reading(name: str, kind: str) -> Iterator[None]:
    try:
        yield
    except (UserError, MemoryError):
        raise
    except Exception as error:  # both libraries raise many kinds of error on a damaged file
        raise UserError(f"{name} is not a readable {kind} file: {error}. Save or copy it again.") from error


def _parquet(path: Path, name: str) -> Table:
    from pyarrow import parquet

    def rows() -> Iterator[Row]:
        number = 0
        with (
            _reading(name, "Parquet"),
            parquet.ParquetFile(path, pre_buffer=False, buffer_size=1 << 20) as file,
        ):
            for group in range(file.num_row_groups):
                size = file.metadata.row_group(group)
                if size.total_byte_size > max(4 * MAX_ROW_CHARACTERS * size.num_rows, 1 << 20):
                    raise oversized(name, number + 1)
                for batch in file.iter_batches(256, [group], use_threads=False):
                    for cells in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                        number += 1
                        yield number, list(cells)

    with _reading(name, "Parquet"):
        schema = parquet.read_schema(path)
    return Table(name, "parquet", rows, schema.names, schema=schema)


def _xlsx(path: Path, name: str, sheet: str | None) -> Table:
    from openpyxl import load_workbook

    @contextmanager
    def workbook(values: bool) -> Iterator[Any]:
        with (
            _reading(name, "xlsx"),
            path.open("rb") as file,
            closing(load_workbook(file, True, data_only=values)) as book,
        ):
            for each in book.worksheets:
                each.reset_dimensions()  # some programs state too small a size, which would cut rows off
            yield book

    with _reading(name, "xlsx"), zipfile.ZipFile(path) as archive:
        if any(
            part.file_size > max(_UNPACKED_BYTES, _LARGEST_RATIO * part.compress_size)
            for part in archive.infolist()
        ):
            raise UserError(
                f"{name} unpacks to over {_LARGEST_RATIO} times its size, so a cell is oversized. "
                "Save it as TSV to find the row."
            )
    with workbook(False) as book:
        filled = [
            each.title for each in book.worksheets if not all(is_blank(list(row)) for row in each.values)
        ]
        title = sheet or (filled or book.sheetnames)[0]
    if (sheet and sheet not in filled) or (not sheet and len(filled) > 1):
        raise UserError(
            f"{name} has these sheets with data: {', '.join(filled)}. "
            f"Choose one, as in --sheet '{(filled or [title])[0]}'."
        )

    def rows() -> Iterator[Row]:
        # A formula stands for its stored result. A sentence that a script stored as a formula has none.
        with workbook(True) as results, workbook(False) as formulas:
            for number, both in enumerate(zip(results[title].values, formulas[title].values, strict=True), 1):
                yield (
                    number,
                    [
                        _unescape(formula if value is None and _is_prose(formula) else value)
                        for value, formula in zip_longest(*both)
                    ],
                )

    return Table(name, "xlsx", rows)


def _is_prose(formula: Any) -> bool:
    return isinstance(formula, str) and "(" not in formula and " " in formula


def _unescape(cell: Any) -> Any:
    return _XLSX_ESCAPE.sub(lambda match: chr(int(match[1], 16)), cell) if isinstance(cell, str) else cell
