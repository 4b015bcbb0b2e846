"""Memory-mapped word vectors, with the post-processing that sums of vectors need."""

import json
import zlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from pydantic import Field

from stsbench.config.schema import Settings
from stsbench.lexical.prepared import prepared
from stsbench.resources.sources import Source

MAX_COMPONENTS = 50
_COMMON_WORDS = 50_000


class VectorSettings(Settings):
    """Which vectors, and what is taken out of them. `wordnet` stands for LSA on WordNet's glosses."""

    vectors: Source
    remove_mean: bool = False
    remove_components: int = Field(default=0, ge=0, le=MAX_COMPONENTS)


class Vectors:
    def __init__(self, folder: Path, settings: VectorSettings) -> None:
        self.rows = _rows(folder)
        self._table = np.load(folder / "vectors.npy", mmap_mode="r").view(np.ndarray)
        statistics = np.load(folder / "statistics.npy")
        self._mean = statistics[0] * settings.remove_mean
        self._components = statistics[1 : 1 + settings.remove_components]
        self.width = self._table.shape[1]
        self._typical_length = float(
            np.median(np.linalg.norm(self._at(range(min(len(self._table), 5000))), axis=1))
        )

    def find(self, *spellings: str) -> int | None:
        """The row of the first spelling that has one."""
        return next((self.rows[word] for word in spellings if word in self.rows), None)

    def matrix(self, rows: Sequence[int | None]) -> np.ndarray:
        """The post-processed vectors at `rows`, and zeros for None."""
        return self._at([row or 0 for row in rows]) * np.array([row is not None for row in rows])[:, None]

    def invented(self, word: str) -> np.ndarray:
        """A vector for an unknown word: always the same one, and unlike any other word's."""
        signs = np.random.default_rng(zlib.crc32(word.encode())).integers(2, size=self.width) * 2 - 1
        return signs * (self._typical_length / self.width**0.5)

    def _at(self, rows: Sequence[int]) -> np.ndarray:
        vectors = self._table[np.array(rows, dtype=int)].astype(np.float64) - self._mean
        return vectors - vectors @ self._components.T @ self._components


def load_vectors(settings: VectorSettings) -> Vectors:
    source = settings.vectors
    return Vectors(prepared("vectors", 1, source, lambda folder: _build(source, folder)), settings)


def cosine(first: np.ndarray, second: np.ndarray) -> float:
    lengths = np.sqrt((first @ first) * (second @ second))
    return float(first @ second / lengths) if lengths else 0.0


@lru_cache(maxsize=4)
def _rows(folder: Path) -> dict[str, int]:
    return dict(
        zip(
            json.loads((folder / "words.json").read_bytes()),
            np.load(folder / "rows.npy").tolist(),
            strict=True,
        )
    )


def _build(source: str, folder: Path) -> None:
    from stsbench.lexical.vector_files import read_vectors

    rows, table = read_vectors(source)
    (folder / "words.json").write_text(json.dumps(list(rows)), encoding="utf-8")
    np.save(folder / "rows.npy", np.array(list(rows.values())))
    np.save(folder / "vectors.npy", table.astype(np.float16))
    # Vector files list the commonest words first, and those are what sentences are made of.
    common = table[:_COMMON_WORDS].astype(np.float64)
    mean = common.mean(0)
    _, directions = np.linalg.eigh((common - mean).T @ (common - mean))
    np.save(folder / "statistics.npy", np.vstack([mean, directions.T[::-1][:MAX_COMPONENTS]]))
