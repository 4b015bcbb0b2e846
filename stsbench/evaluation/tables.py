"""A table, and its text in each format. A user's text stays text in all of them."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

Cell = str | int | float | None

_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # these mean something after \\
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}",
}  # fmt: skip
_DIRECTION_MARKS = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[Cell]]
    notes: list[str] = field(default_factory=list)
    places: int = 4

    def text_rows(self) -> list[list[str]]:
        return [[self._text(cell) for cell in row] for row in self.rows]

    def is_numeric(self, column: int) -> bool:
        return any(isinstance(row[column], int | float) for row in self.rows)

    def records(self) -> list[dict[str, Cell]]:
        return [
            {name: None if cell != cell else cell for name, cell in zip(self.header, row, strict=True)}
            for row in self.rows
        ]

    def _text(self, cell: Cell) -> str:
        if isinstance(cell, float):
            return "undefined" if math.isnan(cell) else f"{cell:.{self.places}f}"
        return "" if cell is None else str(cell)


def printable(text: str, keep: str = "") -> str:
    """Control characters spelled out, so that they cannot steer a terminal or break a row."""
    return "".join(
        character.encode("unicode_escape").decode()
        if character not in keep
        and (unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp") or character in _DIRECTION_MARKS)
        else character
        for character in text
    )


def as_markdown(table: Table) -> str:
    def escape(text: str) -> str:
        return re.sub(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)", r"\\\g<0>", printable(text))

    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(map(escape, cells))} |"

    rule = "|" + "".join(
        "--:|" if table.is_numeric(column) else "---|" for column in range(len(table.header))
    )
    body = "\n".join([line(table.header), rule, *map(line, table.text_rows())])
    return "\n\n".join([f"**{escape(table.title)}**", body, *map(escape, table.notes)]) + "\n"


def as_latex(table: Table) -> str:
    def escape(text: str) -> str:
        return "".join(_LATEX.get(character, character) for character in printable(text))

    def line(cells: Sequence[str]) -> str:
        return " & ".join(map(escape, cells)) + r" \\"

    columns = "".join("r" if table.is_numeric(column) else "l" for column in range(len(table.header)))
    caption = escape(" ".join([f"{table.title}.", *table.notes]))
    lines = [line(table.header), r"\hline", *map(line, table.text_rows()), r"\hline"]
    return "\n".join(
        [
            r"\begin{table}",
            r"\centering",
            rf"\begin{{tabular}}{{{columns}}}",
            r"\hline",
            *lines,
            r"\end{tabular}",
            rf"\caption{{{caption}}}",
            r"\end{table}",
            "",
        ]
    )


def as_csv(table: Table) -> str:
    def safe(cell: Cell) -> Cell:
        if isinstance(cell, str):  # a spreadsheet would run "=..." as a formula
            return "'" * cell.lstrip().startswith(("=", "+", "-", "@")) + printable(cell)
        return "undefined" if cell != cell else cell

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [map(safe, table.header), *(map(safe, row) for row in table.rows)]
    )
    return text.getvalue()
