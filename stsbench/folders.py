"""Where stsbench keeps things. Asking for a folder does not create it."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """Corpora and cached stage outputs."""
    return _folder("STSBENCH_DATA", "data")


def runs_folder() -> Path:
    """One folder for each trained run."""
    return _folder("STSBENCH_RUNS", "runs")


def cache_folder() -> Path:
    """Pipelines, vectors, lexicons and prepared encoders, shared by all of a user's projects."""
    return _folder("STSBENCH_CACHE", platformdirs.user_cache_dir("stsbench"))


def _folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()
