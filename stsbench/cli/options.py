"""The arguments and options that several commands share."""

from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from stsbench.errors import UserError

if TYPE_CHECKING:
    from stsbench.pipeline.runs import Run


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    markdown = "markdown"
    latex = "latex"


class Device(StrEnum):
    cpu = "cpu"
    cuda = "cuda"


RUN_HELP = "A bundled run, a YAML file or a trained run's folder."

OneRun = Annotated[str, Argument(metavar="RUN", help=RUN_HELP)]
Runs = Annotated[list[str], Argument(metavar="RUN...", help=RUN_HELP)]
Overrides = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Override a config value, as in model.alpha=100."),
]
Jobs = Annotated[
    int | None,
    Option("--jobs", "-j", min=1, max=1024, help="Cores to use. Default: all that this process may."),
]
Tests = Annotated[
    list[str] | None,
    Option(
        "--test",
        metavar="DATASET",
        help="Use this dataset, pattern or labelled file as the test set, without retraining.",
    ),
]
Formats = Annotated[Format, Option("--format", case_sensitive=False, help="How to print the result.")]
Subset = Annotated[str, Option(help="The training subset whose model scores, as in sts2016/headlines.")]
Columns = Annotated[
    str | None, Option(metavar="A,B", help="The two sentence columns, by name or by number from 1.")
]
Encoding = Annotated[str | None, Option(help="The file's encoding, if not UTF-8, UTF-16 or Windows-1252.")]
Sheet = Annotated[str | None, Option(help="The sheet of an xlsx file.")]
INPUT = Option(
    "--input",
    "-i",
    metavar="FILE",
    help="A pair file (TSV, CSV, JSONL, Parquet, xlsx, gzip), or - for standard input.",
)


def open_runs(references: Iterable[str], overrides: list[str] | None) -> "list[Run]":
    from stsbench.pipeline.runs import open_run

    return [open_run(reference, overrides or ()) for reference in dict.fromkeys(references)]


def check_target(target: Path, runs: "Iterable[Run]", *inputs: Path) -> None:
    """Refuse, before any work, an output that is a folder or one of the command's own inputs."""
    if target.is_dir():
        raise UserError(f"{target} is a folder. Give -o the name of a file.")
    for run in runs:
        inputs += (
            run.path,
            *(Path(dataset.file.file) for dataset in [*run.training_sets, *run.tests] if dataset.file),
        )
    if target.is_file() and any(path.exists() and path.samefile(target) for path in inputs):
        raise UserError(
            f"{target} is an input of this command, and would be overwritten. Give -o another name."
        )
