"""Compare long texts piece by piece, so that all of each is read at a bounded cost."""

import re
import textwrap
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from stsbench.datasets.normalise import Pair

T = TypeVar("T")

WHOLE_CHARACTERS = 1000
_SHORTEST_PIECE = 20
_SENTENCE_END = re.compile(r"""(?<=[.!?;]) |(?<=[.!?]["')]) """)


@dataclass(frozen=True)
class Pieces(Generic[T]):
    """The short pairs that stand for a list of pairs. A short pair stands for itself."""

    pairs: list[T]
    owners: list[int]
    shares: list[float]

    def add(self, owner: int, pairs: Collection[T], shares: Iterable[float]) -> None:
        self.pairs.extend(pairs)
        self.owners.extend([owner] * len(pairs))
        self.shares.extend(shares)

    def average(self, values: np.ndarray) -> np.ndarray:
        """From a row for each piece to a row for each original pair."""
        averages = np.zeros((self.owners[-1] + 1 if self.owners else 0, values.shape[1]))
        np.add.at(averages, self.owners, values * np.array(self.shares)[:, None])
        return averages


def into_pieces(pairs: Sequence[Pair], limit: int = WHOLE_CHARACTERS) -> Pieces[Pair]:
    """Where either text is over `limit`, pair each sentence of both with its closest on the other side.

    A sentence's share is its part of the two texts' length.
    """
    pieces = Pieces[Pair]([], [], [])
    for number, pair in enumerate(pairs):
        shares = {pair: 1.0} if max(map(len, pair)) <= limit else _match(*pair, limit)
        pieces.add(number, shares, shares.values())
    return pieces


def _match(first: str, second: str, limit: int) -> dict[Pair, float]:
    from rapidfuzz import fuzz, process

    left, right = _split(first, limit), _split(second, limit)
    # Shared words find the counterpart; their order settles ties, so that a copy always wins.
    overlap = process.cdist(left, right, scorer=fuzz.token_sort_ratio, processor=str.lower)
    overlap += process.cdist(left, right, scorer=fuzz.ratio) / 10
    total = sum(map(len, left + right))
    shares: dict[Pair, float] = {}
    matches = [((piece, right[best]), piece) for piece, best in zip(left, overlap.argmax(1), strict=True)]
    matches += [((left[best], piece), piece) for piece, best in zip(right, overlap.argmax(0), strict=True)]
    for pair, piece in matches:
        shares[pair] = shares.get(pair, 0) + len(piece) / total
    return shares


def _split(text: str, limit: int) -> list[str]:
    sentences: list[str] = []
    for sentence in _SENTENCE_END.split(text):
        if sentences and len(sentences[-1]) < _SHORTEST_PIECE:  # "Dr." is not a sentence
            sentences[-1] += f" {sentence}"
        else:
            sentences.append(sentence)
    return [
        piece for sentence in sentences for piece in textwrap.wrap(sentence, limit, break_on_hyphens=False)
    ]
