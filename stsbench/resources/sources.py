"""A source is what a feature reads: a resource from the catalogue, or a file of the user's."""

from functools import cache
from pathlib import Path, PureWindowsPath
from typing import Annotated

from pydantic import AfterValidator, ValidationInfo

from stsbench.errors import UserError, suggest
from stsbench.folders import existing_file
from stsbench.resources.catalogue import catalogue
from stsbench.resources.fetching import fetch
from stsbench.storage import file_digest


def _resolve(source: str, info: ValidationInfo) -> str:
    if source in catalogue():
        return source
    context = info.context or {}
    folder = context.get("folder", Path())
    if path := existing_file(source, folder):
        return str(path)
    if context.get("stored"):
        # A run from another machine finds the file in its own folder. It may not need the file at all.
        return str(folder / PureWindowsPath(source).name)
    names = [name for name, resource in catalogue().items() if not resource.corpus]
    raise ValueError(
        f"{source} is not a resource, and there is no file {folder / source}. {suggest(source, names)}"
    )


# As a setting: a catalogue name stays as it is, and a path relative to the config becomes absolute.
Source = Annotated[str, AfterValidator(_resolve)]


def source_file(source: str) -> Path:
    """The user's file, or the one file of a resource."""
    if source not in catalogue():
        return Path(source)
    files = catalogue()[source].files
    if len(files) != 1 or catalogue()[source].host != "github":
        raise UserError(
            f"The resource {source} ({catalogue()[source].description}) is of the wrong kind "
            "for this setting."
        )
    return fetch(source) / Path(*files).name


def source_digest(source: str) -> str:
    """A hash of the source's content. It needs no download."""
    if source in catalogue():
        return catalogue()[source].pin
    if not Path(source).is_file():
        raise UserError(f"This run reads the file {Path(source).name}. Copy it to {source}.")
    status = Path(source).stat()
    return _hashed_once(source, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@cache
def _hashed_once(path: str, *_state: int) -> str:
    # Vector files run to gigabytes, and several features may name the same one.
    return file_digest(Path(path))
