"""Files and folders that appear whole or not at all, and cache entries that notice damage."""

import glob
import hashlib
import json
import logging
import os
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

log = logging.getLogger(__name__)

_CHECKSUMS = "checksums.json"


def digest(*parts: object) -> str:
    """A short, stable hash of JSON-like values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:20]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def lock(path: Path) -> AbstractContextManager[object]:
    """Hold `path` against other processes. The system frees the lock when its holder dies."""
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    return FileLock(_beside(path, "lock"), is_singleton=True)


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` when the block ends without an error."""
    path = path.resolve()  # write through a link, not over it
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = _beside(path, f"{os.getpid()}.tmp")
    try:
        scratch.touch()
        if path.exists():
            shutil.copymode(path, scratch)  # a private file stays private
        yield scratch
        _flush(scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def remove_scratch_files(path: Path) -> None:
    """Remove what killed writers of `path` left. The caller must know that none is still writing."""
    path = path.resolve()
    for scratch in path.parent.glob(f"{glob.escape(f'.{path.name}')}.[0-9]*.tmp"):
        if scratch.name[len(path.name) + 2 : -4].isdecimal():
            scratch.unlink()


def write_text(path: Path, text: str) -> None:
    with atomic_file(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False) + "\n")


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yield an empty folder that replaces `path` when the block ends without an error."""
    with lock(path):
        recover(path)
        scratch, old = _beside(path, "tmp"), _beside(path, "old")
        for leftover in (scratch, old):
            shutil.rmtree(leftover, ignore_errors=True)
        scratch.mkdir()
        try:
            yield scratch
            for file in _files(scratch):
                _flush(file)
            if path.exists():
                path.rename(old)
            scratch.rename(path)
            shutil.rmtree(old, ignore_errors=True)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def recover(path: Path) -> None:
    """Put back a folder whose writer was killed between the two renames of `atomic_folder`."""
    old = _beside(path, "old")
    if old.exists():
        with lock(path):
            if old.exists() and not path.exists():
                old.rename(path)


def cached_folder(path: Path, build: Callable[[Path], object]) -> Path:
    """Return the cache entry `path`. If it is missing or damaged, `build` first fills a new one.

    Put a digest of everything that the content depends on in the entry's name.
    """
    if not is_intact(path):
        with lock(path):
            if not is_intact(path):  # another process may have built it while we waited
                if path.exists():
                    log.warning("The cache entry %s is damaged; rebuilding it.", path)
                with atomic_folder(path) as scratch:
                    build(scratch)
                    seal(scratch)
    return path


def seal(folder: Path) -> None:
    """Record the checksums that `is_intact` compares."""
    checksums = {file.relative_to(folder).as_posix(): _crc(file) for file in _files(folder)}
    (folder / _CHECKSUMS).write_text(json.dumps(checksums), encoding="utf-8")


def is_intact(folder: Path) -> bool:
    try:
        checksums = json.loads((folder / _CHECKSUMS).read_bytes())
        files = {folder / name: crc for name, crc in checksums.items()}
        return bool(files) and all(file.is_file() and _crc(file) == crc for file, crc in files.items())
    except (OSError, ValueError, AttributeError):
        return False


def _crc(path: Path) -> int:
    # CRC-32 is quick enough to check every entry at every use. Downloads are pinned by SHA-256.
    crc = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            crc = zlib.crc32(block, crc)
    return crc


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and path != folder / _CHECKSUMS)


def _flush(path: Path) -> None:
    with path.open("ab") as file:
        os.fsync(file.fileno())


def _beside(path: Path, ending: str) -> Path:
    return path.with_name(f".{path.name}.{ending}")
