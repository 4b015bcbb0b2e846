"""Results on standard output; messages and progress on standard error."""

import json
import logging
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from stsbench.cli.options import Format
from stsbench.evaluation.tables import Table, as_csv, as_latex, as_markdown, printable
from stsbench.progress import Advance

_UNWRAPPED = 400


class MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # sys.stderr is looked up each time: while a progress bar shows, rich stands in for it.
        print(printable(record.getMessage(), keep="\n"), file=sys.stderr, flush=True)


def show_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def show(tables: Sequence[Table], form: Format) -> None:
    if form == Format.json:
        show_json(
            tables[0].records() if len(tables) == 1 else {table.title: table.records() for table in tables}
        )
    elif form == Format.table:
        for table in tables:
            _show_in_terminal(table)
    else:
        print(
            "\n".join(
                map({Format.csv: as_csv, Format.markdown: as_markdown, Format.latex: as_latex}[form], tables)
            ),
            end="",
        )


def _show_in_terminal(table: Table) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table as Grid
    from rich.text import Text

    # Text, unlike a plain string, is never read as markup.
    console = Console(width=None if sys.stdout.isatty() else _UNWRAPPED)
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    rows = [[printable(cell) for cell in row] for row in table.text_rows()]
    for column, name in enumerate(table.header):
        numeric = table.is_numeric(column)
        least = (
            max((len(row[column]) for row in rows), default=0) if numeric else None
        )  # never break a number
        grid.add_column(
            Text(printable(name)), justify="right" if numeric else "left", overflow="fold", min_width=least
        )
    for row in rows:
        grid.add_row(*map(Text, row))
    console.print(Text(printable(table.title), "bold"), grid)
    for note in table.notes:
        console.print(Text(printable(note), "dim"), soft_wrap=True)
    console.print()


@contextmanager
def progress_bar(description: str, total: int | None, unit: str) -> Iterator[Advance]:
    bars = _bars()
    task = bars.add_task(printable(description), total=total, rate="")
    bars.start()

    def advance(done: int) -> None:
        bars.advance(task, done)
        if speed := next(one.speed for one in bars.tasks if one.id == task):
            bars.update(
                task,
                rate=f"{speed / 1e6:.1f} MB/s"
                if unit == "bytes"
                else f"{speed:,.{0 if speed > 10 else 1}f} {unit}/s",
            )

    try:
        yield advance
    finally:
        bars.remove_task(task)
        if not bars.tasks:
            bars.stop()


@cache
def _bars() -> Any:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TextColumn("{task.fields[rate]}"),
        TimeRemainingColumn(),
    )
    return Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False, refresh_per_second=4
    )
