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


def existing_file(name: str | Path, folder: Path) -> Path | None:
    """The file that a user names, relative to `folder`. None also for a name that the system cannot have."""
    try:
        path = folder / Path(name).expanduser()
        return path.resolve() if path.is_file() else None
    except (OSError, RuntimeError, ValueError):  # too long, "~nobody", or a NUL
        return None


def _folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()
