"""The commands that measure and describe runs."""

import logging
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from stsbench.cli.display import show, show_json
from stsbench.cli.options import (
    RUN_HELP,
    Format,
    Formats,
    Jobs,
    OneRun,
    Overrides,
    Runs,
    Tests,
    check_target,
    open_runs,
)
from stsbench.errors import UserError

log = logging.getLogger(__name__)

Summary = Annotated[
    bool,
    Option("--summary", help="Print one table of Pearson beside the published figures, and nothing else."),
]


class Listing(StrEnum):
    runs = "runs"
    datasets = "datasets"
    features = "features"
    resources = "resources"


def evaluate(
    runs: Annotated[list[str] | None, Argument(metavar="[RUN]...", help=RUN_HELP)] = None,
    gold: Annotated[
        Path | None, Option(metavar="FILE", help="Gold scores, one a line, to compare --system with.")
    ] = None,
    system: Annotated[
        list[Path] | None,
        Option(
            metavar="PATH",
            help="Another system's scores: a file, or a folder laid out like a run's predictions.",
        ),
    ] = None,
    test: Tests = None,
    agreement: Annotated[
        bool, Option("--agreement", help="Correlate the predictions with each other instead.")
    ] = False,
    summary: Summary = False,
    seed: Annotated[int, Option(min=0, help="The bootstrap's seed.")] = 0,
    overrides: Overrides = None,
    form: Formats = Format.table,
    jobs: Jobs = None,
) -> None:
    """Compare predictions with gold. Each further system is tested against the first."""
    from stsbench.evaluation.result_tables import agreement_table
    from stsbench.evaluation.results import results_of
    from stsbench.pipeline import evaluate as stage

    if (gold and (runs or test or not system)) or not (gold or runs):
        raise UserError(
            "Name runs, as in `evaluate RUN [--system PATH]`, or files, as in `evaluate "
            "--gold FILE --system FILE`."
        )
    opened, tests, outside = open_runs(runs or (), overrides), stage.named_datasets(test or ()), system or []
    if agreement:
        show(
            [
                agreement_table(
                    stage.official_systems(gold, outside)
                    if gold
                    else stage.systems_of(opened, tests, outside, jobs)
                )
            ],
            form,
        )
    elif not gold:
        show_results(stage.evaluate(opened, tests, outside, seed, jobs), form, summary)
    elif len(outside) > 1 or form != Format.table:
        show_results(results_of(stage.official_systems(gold, outside), seed), form, summary)
    else:  # the official scorer's one line, for the scripts that read it
        from stsbench.evaluation.metrics import pearson

        (one,) = stage.official_systems(gold, outside)[0].sets
        print(
            f"Pearson: undefined ({one.undefined})"
            if one.undefined
            else f"Pearson: {pearson(one.gold, one.system):.5f}"
        )


def show_results(results: dict[str, Any], form: Format, summary: bool) -> None:
    from stsbench.evaluation import result_tables as tables

    if form == Format.json:
        show_json(results)
    elif summary:
        show([tables.summary_table(results)], form)
    elif form == Format.csv:
        show([tables.long_table(results)], form)
    else:
        overview = (
            [tables.summary_table(results), tables.comparison_table(results)] if len(results) > 1 else []
        )
        show([*(tables.detail_table(name, result) for name, result in results.items()), *overview], form)


def report(
    runs: Runs,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The page to write.")] = Path(
        "report.html"
    ),
    test: Tests = None,
    overrides: Overrides = None,
    jobs: Jobs = None,
) -> None:
    """Write one self-contained HTML page about these runs."""
    from stsbench.pipeline.evaluate import named_datasets
    from stsbench.pipeline.report import report as build
    from stsbench.storage import write_text

    opened = open_runs(runs, overrides)
    check_target(output, opened, *map(Path, test or ()))
    write_text(output, build(opened, named_datasets(test or ()), jobs))
    log.info("Wrote %s.", output)


def ablate(run: OneRun, overrides: Overrides = None, form: Formats = Format.table, jobs: Jobs = None) -> None:
    """Score each feature alone, and each feature left out."""
    from stsbench.pipeline import experiments

    show([experiments.ablate(open_runs([run], overrides)[0], jobs)], form)


def sweep(
    run: OneRun,
    over: Annotated[
        list[str],
        Option(metavar="KEY=A,B,C", help="A config key and the values to try. Repeat it for a grid."),
    ],
    dev: Annotated[
        list[str] | None,
        Option(metavar="DATASET", help="Rank on this development set, held out of training."),
    ] = None,
    cv: Annotated[
        int, Option("--cv", min=2, metavar="FOLDS", help="Without --dev, rank by cross-validation.")
    ] = 5,
    overrides: Overrides = None,
    form: Formats = Format.table,
    jobs: Jobs = None,
) -> None:
    """Rank config values, never by the test set."""
    from stsbench.pipeline import experiments
    from stsbench.pipeline.evaluate import named_datasets

    show([experiments.sweep(run, overrides or (), over, named_datasets(dev or ()), cv, jobs)], form)


def audit(
    run: OneRun,
    train: Annotated[
        list[str] | None, Option(metavar="DATASET", help="Check this dataset or file as the training data.")
    ] = None,
    test: Tests = None,
    overrides: Overrides = None,
    form: Formats = Format.table,
) -> None:
    """List the test pairs and sentences that occur in the training data."""
    from stsbench.pipeline.audit import audit as find
    from stsbench.pipeline.evaluate import named_datasets

    tables = find(open_runs([run], overrides)[0], named_datasets(train or ()), named_datasets(test or ()))
    if form == Format.json:
        show_json({name: table.records() for name, table in tables.items()})
    else:
        show(list(tables.values()), form)


def list_names(
    what: Annotated[Listing | None, Argument(help="Default: all four.")] = None, form: Formats = Format.table
) -> None:
    """Show the runs, datasets, features and resources."""
    from stsbench.pipeline import listing

    show([getattr(listing, kind)() for kind in ([what] if what else Listing)], form)
