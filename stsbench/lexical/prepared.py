"""The cache of lexicons and vectors, each converted once to a form that loads quickly."""

from collections.abc import Callable
from pathlib import Path

from stsbench import progress
from stsbench.folders import cache_folder
from stsbench.resources.sources import source_digest
from stsbench.storage import cached_folder, digest


def prepared(kind: str, version: int, source: str, build: Callable[[Path], object]) -> Path:
    def tracked(folder: Path) -> None:
        with progress.track(f"Preparing {Path(source).name}"):
            build(folder)

    return cached_folder(cache_folder() / kind / digest(version, source_digest(source)), tracked)
