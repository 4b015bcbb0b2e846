"""The commands for the stages up to `train`, and `run`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Option

from stsbench.cli import analysis
from stsbench.cli.display import show
from stsbench.cli.options import Format, Formats, Jobs, Overrides, Runs, check_target, open_runs
from stsbench.errors import UserError
from stsbench.evaluation.tables import Cell, Table

log = logging.getLogger(__name__)


def download(runs: Runs, overrides: Overrides = None) -> None:
    """Fetch and verify what these runs need."""
    from stsbench.pipeline import stages

    log.info("Verified %d resources.", len(stages.download(open_runs(runs, overrides))))


def preprocess(runs: Runs, overrides: Overrides = None, jobs: Jobs = None) -> None:
    """Annotate these runs' sentences."""
    from stsbench.pipeline import stages

    for one in open_runs(runs, overrides):
        count = stages.preprocess(one, jobs)
        log.info(
            "%s: %s.", one.name, f"{count} sentences are annotated" if count else "no annotations are needed"
        )


def featurize(
    runs: Runs,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Export features and gold labels as CSV or Parquet."),
    ] = None,
    overrides: Overrides = None,
    jobs: Jobs = None,
) -> None:
    """Compute these runs' features."""
    from stsbench.pipeline import export, stages

    opened = open_runs(runs, overrides)
    if output:
        if len(opened) > 1:
            raise UserError("-o exports one run's features. Name one run.")
        check_target(output, opened)
        log.info("Wrote %d rows to %s.", export.export_features(opened[0], output, jobs), output)
        return
    for one in opened:
        columns = stages.featurize_run(one, jobs).columns
        later = f"; {', '.join(one.features.tuned)} is computed once it is trained" * bool(one.features.tuned)
        log.info("%s: %d columns are up to date%s.", one.name, len(columns), later)


def train(
    runs: Runs,
    cv: Annotated[
        int | None, Option("--cv", min=2, metavar="FOLDS", help="Also print the cross-validated correlation.")
    ] = None,
    overrides: Overrides = None,
    form: Formats = Format.table,
    jobs: Jobs = None,
) -> None:
    """Fit these runs' models."""
    from stsbench.pipeline import experiments, training

    rows: list[list[Cell]] = []
    for one in open_runs(runs, overrides):
        if cv:
            rows.append(
                [
                    one.name,
                    experiments.cross_validate(one, cv, jobs),
                    one.config.published.get(f"cv{cv}_pearson"),
                ]
            )
        training.train(one, jobs)
        log.info("%s is trained, in %s.", one.name, one.folder)
    if cv:
        show(
            [
                Table(
                    f"{cv}-fold cross-validation on the default training subset",
                    ["Run", "Pearson", "Published"],
                    rows,
                )
            ],
            form,
        )


def run(
    runs: Runs,
    overrides: Overrides = None,
    form: Formats = Format.table,
    summary: analysis.Summary = False,
    jobs: Jobs = None,
) -> None:
    """Run all six stages."""
    from stsbench.pipeline import evaluate, stages

    opened = open_runs(runs, overrides)
    stages.download(opened)
    analysis.show_results(evaluate.evaluate(opened, jobs=jobs), form, summary)
