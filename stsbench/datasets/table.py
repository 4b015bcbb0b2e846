"""What every file format is read into: numbered rows of cells."""

import json
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

Row = tuple[int, list[Any]]  # the line that it starts on, and its cells

SAMPLE_ROWS = 200


class Quoted(str):
    """A TSV cell that was written in quotes, and is written back in them."""


class _Absent:
    """A key that one JSON object lacks."""


ABSENT = _Absent()


@dataclass(frozen=True)
class Table:
    name: str
    format: Literal["delimited", "jsonl", "parquet", "xlsx"]
    rows: Callable[[], Iterator[Row]]  # each call reads the file from its start
    header: list[str] | None = None  # where the format itself names the columns
    delimiter: str = "\t"
    schema: Any = None  # Parquet's column types


def as_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if cell is None or cell is ABSENT or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    return json.dumps(cell, ensure_ascii=False, default=str) if isinstance(cell, dict | list) else str(cell)


def is_blank(cells: list[Any]) -> bool:
    return not any(as_text(cell).strip() for cell in cells)


def trimmed(cells: list[Any]) -> list[Any]:
    """Without the empty cells that spreadsheets leave at the end of a row."""
    end = len(cells)
    while end and not as_text(cells[end - 1]).strip():
        end -= 1
    return cells[:end]
