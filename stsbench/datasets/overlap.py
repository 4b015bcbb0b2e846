"""Which pairs and sentences two collections share, ignoring order, case and punctuation."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from stsbench.datasets.normalise import Pair, sentence_key


@dataclass(frozen=True)
class Seen:
    """Hashes, so that a run can say what it was trained on without holding anyone's text."""

    pairs: np.ndarray
    sentences: np.ndarray

    @classmethod
    def of(cls, pairs: Sequence[Pair]) -> Self:
        sentences = _hashes(pairs)
        return cls(np.unique(_paired(sentences)), np.unique(sentences))

    @classmethod
    def union(cls, parts: Iterable["Seen"]) -> Self:
        every = [cls.of([]), *parts]
        return cls(
            *(
                np.unique(np.concatenate([getattr(part, kind) for part in every]))
                for kind in ("pairs", "sentences")
            )
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            return cls(arrays["pairs"], arrays["sentences"])

    def save(self, path: Path) -> None:
        np.savez(path, pairs=self.pairs, sentences=self.sentences)

    def has_pairs(self, pairs: Sequence[Pair]) -> np.ndarray:
        return np.isin(_paired(_hashes(pairs)), self.pairs)

    def has_sentences(self, pairs: Sequence[Pair]) -> np.ndarray:
        """A row for each pair, and a column for each side."""
        return np.isin(_hashes(pairs), self.sentences)

    def has_either(self, pairs: Sequence[Pair]) -> np.ndarray:
        return np.logical_or(*self.has_sentences(pairs).T)


def _hashes(pairs: Sequence[Pair]) -> np.ndarray:
    digests = (
        hashlib.blake2b(sentence_key(text).encode(), digest_size=8).digest()
        for pair in pairs
        for text in pair
    )
    return np.frombuffer(b"".join(digests), "<u8").reshape(-1, 2)


def _paired(sentences: np.ndarray) -> np.ndarray:
    return sentences.sum(1, dtype=np.uint64)  # a sum has no order
