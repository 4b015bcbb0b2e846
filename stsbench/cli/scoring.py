"""The commands that work on a user's own sentences."""

import io
import logging
import sys
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from stsbench.cli.display import show, show_json
from stsbench.cli.options import (
    INPUT,
    RUN_HELP,
    Columns,
    Device,
    Encoding,
    Format,
    Jobs,
    Overrides,
    Sheet,
    Subset,
    Tests,
    check_target,
    open_runs,
)
from stsbench.errors import UserError, line_error
from stsbench.evaluation.tables import Cell, Table, printable

log = logging.getLogger(__name__)


class ExplainFormat(StrEnum):
    table = "table"
    json = "json"


def predict(
    run: Annotated[
        str | None, Argument(metavar="[RUN]", help=f"{RUN_HELP} With -i, the default is `default`.")
    ] = None,
    source: Annotated[Path | None, INPUT] = None,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write here, in the format of the extension. An interrupted job resumes.",
        ),
    ] = None,
    scores_only: Annotated[bool, Option("--scores-only", help="Write one number a line.")] = False,
    columns: Columns = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    subset: Subset = "default",
    device: Annotated[Device, Option(help="Where the neural scorers run.")] = Device.cpu,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Score on the Dask cluster with this scheduler.")
    ] = None,
    test: Tests = None,
    overrides: Overrides = None,
    jobs: Jobs = None,
) -> None:
    """Score a file of pairs (-i), or a run's test sets."""
    if source is None:
        if not run or any(
            (
                output,
                scores_only,
                columns,
                encoding,
                sheet,
                scheduler,
                subset != "default",
                device != Device.cpu,
            )
        ):
            raise UserError(
                "Name a file to score, as in `predict -i pairs.tsv`, or a run alone to score its test sets."
            )
        return _predict_tests(run, test, overrides, jobs)
    if test:
        raise UserError("Give either -i or --test.")
    from stsbench.datasets.reader import read_pairs
    from stsbench.datasets.writer import Writer
    from stsbench.pipeline import batch, cluster
    from stsbench.pipeline.training import load_scorer
    from stsbench.resources.fetching import fetch_missing

    (opened,) = open_runs([run or "default"], overrides)
    output = None if output == Path("-") else output
    if output:
        check_target(output, [opened], source if source != Path("-") else Path("/dev/stdin"))
    with read_pairs(source, columns, encoding, sheet) as file:
        writer = Writer(file, output, scores_only)
        scorer = load_scorer(opened, subset, jobs).on(device.value, check=not scheduler)
        stream = (
            partial(cluster.cluster_stream, scorer, scheduler)
            if scheduler
            else partial(scorer.stream, jobs=jobs)
        )
        fetch_missing(() if scheduler else scorer.features.sources)
        if output:
            batch.score_to_file(file, writer, stream, f"{scorer.key} {device}", output)
        elif sys.stdout.isatty():  # rows must neither steer the terminal nor tear the progress bar
            rows = io.BytesIO()
            batch.score_to_stream(file, writer, stream, rows)
            print(printable(rows.getvalue().decode(), keep="\t\n"), end="")
        else:
            batch.score_to_stream(file, writer, stream, sys.stdout.buffer)


def _predict_tests(run: str, test: list[str] | None, overrides: list[str] | None, jobs: int | None) -> None:
    from stsbench.pipeline import stages
    from stsbench.pipeline.evaluate import named_datasets

    (opened,) = open_runs([run], overrides)
    tests = named_datasets(test or ()) or opened.tests
    stages.predict(opened, tests, jobs)
    for one in tests:
        print(printable(str(stages.prediction_path(opened, one))))


def explain(
    first: Annotated[str, Argument(metavar="A", help="The first sentence.")],
    second: Annotated[str, Argument(metavar="B", help="The second sentence.")],
    run: Annotated[str, Option("--run", metavar="RUN", help=RUN_HELP)] = "default",
    subset: Subset = "default",
    overrides: Overrides = None,
    form: Annotated[
        ExplainFormat, Option("--format", case_sensitive=False, help="How to print the result.")
    ] = ExplainFormat.table,
) -> None:
    """Show why a pair gets its score."""
    from stsbench.pipeline.training import load_scorer

    (opened,) = open_runs([run], overrides)
    found = load_scorer(opened, subset).explain(first, second)
    if form == ExplainFormat.json:
        return show_json({"run": opened.name, **found})
    print(
        f"Score: {found['score']:.4f} of 5, by "
        f"{printable(opened.name)}{' (identical texts always score 5)' * found['identical']}\n"
    )
    show(_explanation_tables(found), Format.table)


def _explanation_tables(found: dict[str, Any]) -> list[Table]:
    alone = [
        f"No partner in {side}: {' '.join(words) or '(none)'}"
        for side, words in zip("AB", found["unmatched"].values(), strict=True)
    ]
    parts = sorted(found["contributions"], key=lambda part: -abs(part["contribution"]))
    rows: list[list[Cell]] = [
        ["base", None, found["base"]],
        *(list(part.values()) for part in parts),
        ["sum, before clipping", None, found["before_clipping"]],
    ]
    return [
        Table("Matched words", ["A", "B"], found["matched"], [*alone, f"Method: {found['match_method']}."]),
        Table(
            "Contributions",
            ["Feature", "Value", "Contribution"],
            rows,
            [f"Method: {found['contribution_method']}."],
        ),
    ]


def align(
    source: Annotated[Path, INPUT],
    tokenized: Annotated[
        bool, Option("--tokenized", help="The sentences are already tokens with spaces between them.")
    ] = False,
    chunks: Annotated[
        bool, Option("--chunks", help="Show chunk links, with their labels and scores.")
    ] = False,
    columns: Columns = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    jobs: Jobs = None,
) -> None:
    """Print word links, a line a pair: "0-0 1-2", counted from 0."""
    from stsbench.datasets.reader import read_pairs
    from stsbench.pipeline.align import MAX_ALIGN_CHARACTERS
    from stsbench.pipeline.align import align as links

    with read_pairs(source, columns, encoding, sheet) as file:
        if long := next((row for row in file if max(map(len, row.pair)) > MAX_ALIGN_CHARACTERS), None):
            raise line_error(
                file.table.name,
                long.line,
                f"align takes texts of up to {MAX_ALIGN_CHARACTERS:,} characters. Split this one.",
            )
        for line in links((row.pair for row in file), tokenized, chunks, jobs):
            print(printable(line, keep="\t"))
