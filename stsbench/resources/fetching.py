"""Fetch a resource once, verify it against its pins, and keep it."""

import logging
import os
import shutil
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path, PurePosixPath

from stsbench import progress
from stsbench.errors import StsbenchError
from stsbench.folders import cache_folder, data_folder
from stsbench.resources.catalogue import Resource, catalogue
from stsbench.storage import cached_folder, file_digest

log = logging.getLogger(__name__)

ATTEMPTS = 3
PAUSE_SECONDS = 1.0
SILENCE_SECONDS = 60.0
CONDA_SECONDS = 1800.0  # rattler reports no progress, so this bounds the whole download


class _BadDownload(Exception):
    """What arrived is not what the catalogue pins."""


def resource_folder(name: str) -> Path:
    resource = catalogue()[name]
    root = data_folder() / "corpora" if resource.corpus else cache_folder() / "resources"
    return root / f"{name.replace('/', '-')}-{resource.pin[:8]}"


def fetch(name: str) -> Path:
    """The folder that holds the resource's files, downloaded if it is missing or damaged."""
    return cached_folder(resource_folder(name), lambda folder: _download(catalogue()[name], folder))


def fetch_missing(sources: Iterable[str]) -> None:
    """Download now, where progress shows, what worker processes would otherwise download unseen."""
    for source in sources:
        if source in catalogue() and not resource_folder(source).exists():
            fetch(source)


def _download(resource: Resource, folder: Path) -> None:
    log.info("Fetching %s (%.1f MB).", resource.name, resource.megabytes)
    if resource.host == "conda-forge":
        _retry(resource, lambda: _download_package(resource, folder))
    elif resource.archive:
        _retry(resource, lambda: _download_archive(resource, folder))
    else:
        _retry(resource, lambda: _download_files(resource, folder))


def _retry(resource: Resource, download: Callable[[], None]) -> None:
    import requests

    for attempt in range(1, ATTEMPTS + 1):
        try:
            return download()
        except (requests.RequestException, FileNotFoundError, zipfile.BadZipFile, _BadDownload) as error:
            if attempt == ATTEMPTS:
                mirror = ", set STSBENCH_MIRROR to a copy of the GitHub files" * (resource.host == "github")
                raise StsbenchError(
                    f"Could not fetch {resource.name} from {resource.host}: {error}\n"
                    f"Check the network{mirror}, or run `stsbench download` on another machine and copy "
                    f"its folder of the same name to {resource_folder(resource.name)}."
                ) from error
            time.sleep(PAUSE_SECONDS * attempt)


def _download_files(resource: Resource, folder: Path) -> None:
    for name, pin in resource.files.items():
        _copy(resource, name, folder / name)
        _verify(folder / name, pin)


def _download_archive(resource: Resource, folder: Path) -> None:
    assert resource.archive
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        _copy(resource, resource.archive, Path(scratch, "archive.zip"))
        with zipfile.ZipFile(Path(scratch, "archive.zip")) as archive:
            # Only pinned members are read, and the catalogue names the targets: the archive chooses no path.
            for member, pin in resource.files.items():
                if member not in archive.namelist():
                    raise _BadDownload(f"{resource.archive} lacks {member}")
                target = folder / PurePosixPath(member).name
                with archive.open(member) as packed, target.open("wb") as file:
                    shutil.copyfileobj(packed, file)
                _verify(target, pin)


def _copy(resource: Resource, name: str, target: Path) -> None:
    import pooch

    if resource.host == "github":
        base = os.environ.get("STSBENCH_MIRROR") or "https://raw.githubusercontent.com"
    else:
        base = os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
    origin = f"{base.removeprefix('file://').rstrip('/')}/{resource.location}/{name}"
    target.parent.mkdir(parents=True, exist_ok=True)
    if not origin.startswith(("http://", "https://")):
        shutil.copyfile(Path(origin).expanduser(), target)
        return
    with progress.track(f"{resource.name}: {name}", round(resource.megabytes * 1e6), "bytes") as advance:
        download = pooch.HTTPDownloader(_Bar(advance), chunk_size=1 << 16, timeout=SILENCE_SECONDS)
        download(origin, str(target), None)


class _Bar:
    """The part of tqdm's interface that pooch calls."""

    def __init__(self, advance: progress.Advance) -> None:
        self.update = advance

    def reset(self) -> None:
        self.update = lambda done: None  # pooch goes on to count the whole file again

    def close(self) -> None:
        pass


def _verify(path: Path, pin: str) -> None:
    if (found := file_digest(path)) != pin:
        raise _BadDownload(f"{path.name} has the checksum {found}, not the pinned {pin}")


def _download_package(resource: Resource, folder: Path) -> None:
    """Fetch a spaCy pipeline's conda package, and keep the pipeline's own folder."""
    import asyncio

    with tempfile.TemporaryDirectory(dir=folder) as scratch, progress.track(resource.name):
        try:
            asyncio.run(asyncio.wait_for(_extract_package(resource, Path(scratch)), CONDA_SECONDS))
        except Exception as error:  # rattler's errors share no base class
            raise _BadDownload(str(error) or "timed out") from error
        (config,) = Path(scratch, "package").glob("site-packages/*/*/config.cfg")
        for part in config.parent.iterdir():
            part.rename(folder / part.name)


async def _extract_package(resource: Resource, scratch: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    gateway = Gateway(cache_dir=scratch / "index")
    (records,) = await gateway.query(["conda-forge"], ["noarch"], [resource.location], recursive=False)
    (pin,) = resource.files.values()
    urls = [record.url for record in records if record.sha256 and record.sha256.hex() == pin]
    if not urls:
        raise _BadDownload(f"no build of {resource.location} has the pinned checksum")
    found, _ = await download_and_extract(Client(), urls[0], scratch / "package", bytes.fromhex(pin))
    if found.hex() != pin:
        raise _BadDownload(f"the package has the checksum {found.hex()}, not the pinned {pin}")
