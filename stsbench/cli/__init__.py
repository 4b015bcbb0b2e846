"""The `stsbench` command: the only place that prints or exits.

Commands import the pipeline when they run, so that `--help` does not wait for it.
"""

import logging
import os
import signal
import sys
from typing import Annotated

import typer

import stsbench
from stsbench import progress
from stsbench.cli import analysis, display, scoring, stages
from stsbench.errors import StsbenchError, UserError

log = logging.getLogger(__name__)

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (
    *(
        stages.download,
        stages.preprocess,
        stages.featurize,
        stages.train,
        scoring.predict,
        analysis.evaluate,
        stages.run,
    ),
    *(scoring.explain, scoring.align, analysis.report, analysis.ablate, analysis.sweep, analysis.audit),
):
    app.command()(_command)
app.command("list")(analysis.list_names)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"stsbench {stsbench.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Score how alike two English sentences are, from 0 to 5.

    Start with: stsbench predict -i pairs.tsv

    RUN is a bundled run (see `stsbench list`), a YAML file or a trained run's folder.
    """


def main() -> None:
    logger = logging.getLogger("stsbench")
    logger.handlers, logger.propagate = [display.MessageHandler()], False
    logger.setLevel(logging.INFO)
    progress.show_with(display.progress_bar if sys.stderr.isatty() else None)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that scratch files are removed
    try:
        try:
            app(prog_name="stsbench")
        finally:
            sys.stdout.flush()
    except StsbenchError as error:
        log.error("Error: %s", error)
        sys.exit(2 if isinstance(error, UserError) else 1)
    except MemoryError:
        log.error("Error: out of memory. Try fewer --jobs, or check the input for an oversized cell.")
        sys.exit(1)
    except OSError as error:
        os.dup2(
            os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno()
        )  # or Python's own last flush fails again
        if not isinstance(error, BrokenPipeError):
            log.error(
                "Error: %s. Earlier results are intact; run the command again once that is fixed.", error
            )
        sys.exit(2 if isinstance(error, IsADirectoryError | NotADirectoryError | PermissionError) else 1)
