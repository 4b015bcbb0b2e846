"""Score a user's file as a stream, and resume a job that was interrupted."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import IO

import numpy as np

import stsbench
from stsbench import progress
from stsbench.datasets.normalise import Pair
from stsbench.datasets.reader import PairFile
from stsbench.datasets.writer import Writer
from stsbench.errors import UserError
from stsbench.storage import atomic_file, digest, file_digest, remove_scratch_files

log = logging.getLogger(__name__)

Stream = Callable[[Iterable[Pair]], Iterator[np.ndarray]]

# Each score is stored with its complement, so that what a crash left half written is never taken for one.
_RECORD = np.dtype([("score", "<f8"), ("check", "<u8")])
_READ_RECORDS = 65_536


def score_to_stream(source: PairFile, writer: Writer, stream: Stream, file: IO[bytes]) -> None:
    with progress.track("Scoring", source.count) as advance:
        writer.write(file, _each(stream(row.pair for row in source), advance))


def score_to_file(source: PairFile, writer: Writer, stream: Stream, model_key: str, target: Path) -> None:
    """Scores go to a journal beside `target` as they come. The output appears when it is whole."""
    if target.exists() and not target.is_file():  # such as /dev/null
        with target.open("wb") as device:
            return score_to_stream(source, writer, stream, device)
    layout = source.layout
    key = digest(
        stsbench.__version__,
        model_key,
        file_digest(source.path),
        source.reading,
        layout.header_line,
        layout.first,
        layout.second,
    )
    with _journal(target.with_name(f".{target.name}.partial"), key.encode()) as journal:
        remove_scratch_files(target)
        done = sum(map(len, _recorded(journal, len(key))))
        journal.truncate(len(key) + done * _RECORD.itemsize)
        if done:
            log.info("Resuming after %d of %d pairs.", done, source.count)

        def chunks() -> Iterator[np.ndarray]:
            yield from _recorded(journal, len(key))
            with progress.track("Scoring", source.count - done) as advance:
                for scores in stream(row.pair for row in islice(source, done, None)):
                    journal.write(
                        np.rec.fromarrays([scores, ~scores.view(np.uint64)], dtype=_RECORD).tobytes()
                    )
                    journal.flush()
                    advance(len(scores))
                    yield scores

        with atomic_file(target) as scratch, scratch.open("wb") as file:
            writer.write(file, _each(chunks(), lambda done: None))


@contextmanager
def _journal(path: Path, key: bytes) -> Iterator[IO[bytes]]:
    """The journal of the job `key`, held against other commands. It is removed when the job succeeds."""
    from filelock import FileLock, Timeout

    guard = FileLock(path.with_suffix(".lock"), blocking=False)
    try:
        guard.acquire()
    except Timeout:
        raise UserError(
            f"Another command is writing {path.stem[1:]}. Wait for it, or choose another name with -o."
        ) from None
    try:
        with os.fdopen(
            os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0), 0o600), "r+b"
        ) as journal:
            if journal.read(len(key)) != key:
                journal.truncate(0)
                journal.write(key)
            yield journal
        path.unlink()
    finally:
        with suppress(OSError):
            Path(guard.lock_file).unlink()
        guard.release()


def _recorded(journal: IO[bytes], start: int) -> Iterator[np.ndarray]:
    journal.seek(start)
    while block := journal.read(_READ_RECORDS * _RECORD.itemsize):
        records = np.frombuffer(block, _RECORD, len(block) // _RECORD.itemsize)
        sound = np.logical_and.accumulate(records["score"].view(np.uint64) == ~records["check"])
        yield records["score"][sound]
        if not sound.all():
            return


def _each(chunks: Iterable[np.ndarray], advance: progress.Advance) -> Iterator[float]:
    for scores in chunks:
        advance(len(scores))
        yield from scores.tolist()
