"""Score how alike two English sentences are, from 0 to 5.

import stsbench

stsbench.load("default").score([("A man slices an onion.", "Someone cuts up an onion.")])
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from stsbench.errors import StsbenchError, UserError

if TYPE_CHECKING:
    from collections.abc import Sequence
    from pathlib import Path

    from stsbench.config.schema import Device
    from stsbench.pipeline.scorer import Scorer

__version__ = "0.1.0"
__all__ = ["StsbenchError", "UserError", "load", "run"]


def load(
    run: str | Path = "default",
    *,
    subset: str = "default",
    device: Device = "cpu",
    overrides: Sequence[str] = (),
) -> Scorer:
    """The scorer of a bundled run, a YAML file or a trained run's folder, trained first if it must be."""
    from stsbench.pipeline.runs import open_run
    from stsbench.pipeline.training import load_scorer

    return load_scorer(open_run(run, overrides), subset).on(device)


def run(config: str | Path, *, overrides: Sequence[str] = (), jobs: int | None = None) -> dict[str, Any]:
    """Run all six stages, and return the run's metrics as `evaluate --format json` gives them."""
    from stsbench.pipeline.evaluate import evaluate
    from stsbench.pipeline.runs import open_run

    opened = open_run(config, overrides)
    return evaluate([opened], jobs=jobs)[opened.name]
