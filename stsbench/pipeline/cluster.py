"""Score on a Dask cluster. The run travels to the workers, so they need no shared folder."""

import tempfile
import uuid
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

import stsbench
from stsbench.datasets.normalise import Pair
from stsbench.errors import StsbenchError, UserError
from stsbench.pipeline.scorer import Scorer
from stsbench.pipeline.workers import chunked, in_order
from stsbench.resources.catalogue import catalogue
from stsbench.resources.sources import source_digest

_CONNECT_SECONDS = 15
_unpacking = Lock()
_one_at_a_time = Lock()  # spaCy and the chunker are not safe to share among a worker's threads


def cluster_stream(scorer: Scorer, address: str, pairs: Iterable[Pair]) -> Iterator[np.ndarray]:
    """`Scorer.stream` on a cluster. Dask reruns the chunks of a worker that dies."""
    if not find_spec("distributed"):
        raise UserError(
            "--scheduler needs Dask. In the stsbench checkout, run: "
            "pip install '.[cluster]' (the extra stsbench[cluster])"
        )
    from distributed import Client, KilledWorker, WorkerPlugin

    class Delivery(WorkerPlugin):
        """Reaches every worker once, and any that joins later."""

        def __init__(self, parcel: _Parcel) -> None:
            self.parcel = parcel

        def teardown(self, worker: Any) -> None:
            self.parcel.discard()

    name = f"stsbench-{uuid.uuid4().hex}"
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise StsbenchError(
            f"Could not reach a Dask scheduler at {address}: {error}. Start one with `dask scheduler`."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=4 * _CONNECT_SECONDS)
        except TimeoutError as error:
            raise StsbenchError(
                f"The scheduler at {address} has no workers. Start some with `dask worker {address}`."
            ) from error
        client.register_plugin(Delivery(_Parcel(scorer)), name=name)
        try:
            ahead = 4 * sum(client.nthreads().values())
            yield from in_order(partial(_submit, client, name), chunked(pairs), ahead)
        except KilledWorker as error:
            raise StsbenchError(
                f"Workers keep dying on one chunk of pairs; check their memory limit. {error}"
            ) from error
        finally:
            client.unregister_worker_plugin(name)


class _Parcel:
    """A scorer with the content of its weight files."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer, self._version = scorer, stsbench.__version__
        self._weights = {
            name: feature.weights.read_bytes()
            for name, feature in scorer.all_features.tuned.items()
            if feature.weights
        }
        self._files = {
            source: source_digest(source) for source in scorer.features.sources if source not in catalogue()
        }
        self._folder: tempfile.TemporaryDirectory[str] | None = None

    def score(self, pairs: list[Pair]) -> np.ndarray:
        with _unpacking:
            if not self._folder:
                self._unpack()
        with nullcontext() if self._scorer.features.threaded else _one_at_a_time:
            return self._scorer.score_chunk(pairs)

    def discard(self) -> None:
        if self._folder:
            self._folder.cleanup()

    def _unpack(self) -> None:
        if self._version != stsbench.__version__:
            raise UserError(
                f"A worker has stsbench {stsbench.__version__}, and this is {self._version}. "
                "Install the same one everywhere."
            )
        for source, expected in self._files.items():
            if not Path(source).is_file() or source_digest(source) != expected:
                raise UserError(f"This run reads your file {source}. Copy it to that path on every worker.")
        folder = tempfile.TemporaryDirectory(prefix="stsbench-")
        features, tuned = self._scorer.all_features, {}
        for name, content in self._weights.items():
            Path(folder.name, name).write_bytes(content)
            tuned[name] = features.tuned[name].with_weights(Path(folder.name, name))
        self._scorer = replace(self._scorer, all_features=features.with_tuned(tuned))
        self._weights, self._folder = {}, folder


def _submit(client: Any, name: str, pairs: list[Pair]) -> Any:
    return client.submit(partial(_score, name, pairs), key=f"score-{uuid.uuid4().hex}")


def _score(name: str, pairs: list[Pair]) -> np.ndarray:
    from distributed import get_worker

    return get_worker().plugins[name].parcel.score(pairs)
