"""Spread work over threads, processes or a cluster, in order and in bounded memory."""

import signal
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

from stsbench.datasets.normalise import Pair

T = TypeVar("T")
R = TypeVar("R")

CHUNK_CHARACTERS = 40_000
CHUNK_PAIRS = 4096
# Starting a process and loading its models costs about as much as this many chunks.
_WORTH_PROCESSES = 4
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


def chunked(pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
    """Chunks of about equal work. A text that comes again within a chunk costs little."""
    chunk: list[Pair] = []
    texts: set[str] = set()
    size = 0
    for pair in pairs:
        chunk.append(pair)
        size += sum(len(text) // 32 if text in texts else len(text) for text in pair)
        texts.update(pair)
        if size >= CHUNK_CHARACTERS or len(chunk) >= CHUNK_PAIRS:
            yield chunk
            chunk, texts, size = [], set(), 0
    if chunk:
        yield chunk


def parallel_map(
    function: Callable[[T], R], tasks: Iterable[T], jobs: int | None, threads: bool
) -> Iterator[R]:
    """`map` on `jobs` cores, which by default are all that this process may use."""
    tasks = iter(tasks)
    enough = 2 if threads else _WORTH_PROCESSES
    first = list(islice(tasks, enough))
    if len(first) < enough:
        yield from map(function, first)
        return
    import loky
    from threadpoolctl import threadpool_limits

    jobs = jobs or loky.cpu_count()  # this respects CPU affinity and a container's quota
    if threads or jobs == 1:
        from concurrent.futures import ThreadPoolExecutor

        with threadpool_limits(1, "blas"), ThreadPoolExecutor(jobs) as pool:
            yield from in_order(lambda task: pool.submit(function, task), chain(first, tasks), 2 * jobs)
        return
    # loky replaces a worker whose memory has grown, as it does on loading vectors. That loses nothing.
    warnings.filterwarnings("ignore", "A worker (was restarted|stopped) while", module="loky")
    # Unlike multiprocessing, loky needs no `if __name__ == "__main__"` in the user's script.
    processes = loky.get_reusable_executor(jobs, initializer=_start_worker, env=_ONE_THREAD)
    try:
        yield from in_order(lambda task: processes.submit(function, task), chain(first, tasks), 3 * jobs)
    except BaseException:
        processes.shutdown(kill_workers=True)
        raise


def in_order(submit: Callable[[T], Any], tasks: Iterable[T], ahead: int) -> Iterator[Any]:
    """Each task's result, with no more than `ahead` tasks under way."""
    pending: deque[Any] = deque()
    try:
        for task in tasks:
            pending.append(submit(task))
            if len(pending) >= ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
