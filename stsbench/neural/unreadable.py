"""What an English encoder cannot read is compared by its characters.

To the encoder, every emoji is the same unknown token, and any two texts in another script look alike.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np

from stsbench.datasets.normalise import Pair

# Outside Latin-1, combining accents and common typography; or a word too long for WordPiece.
_UNREADABLE = re.compile(r"[^\x00-\xff\u0300-\u036fđıłœĐŁŒ–—•€]+|[^\W_]{101,}")
_LONGEST_WORD = 100
_SYMBOL_WEIGHT = 4  # an emoji says about as much as a short word


def blend_unreadable(pairs: Sequence[Pair], similarity: np.ndarray) -> np.ndarray:
    """Replace each similarity, by the unreadable share of its pair, with the overlap of those parts."""
    blended = similarity.astype(np.float64)
    for row, pair in enumerate(pairs):
        if all(
            text.isascii() and (len(text) <= _LONGEST_WORD or max(map(len, text.split())) <= _LONGEST_WORD)
            for text in pair
        ):
            continue
        texts = [unicodedata.normalize("NFD", text).casefold() for text in pair]
        left, right = (_UNREADABLE.findall(text) for text in texts)
        unread = sum(
            _SYMBOL_WEIGHT if unicodedata.category(character) == "So" else 1
            for character in "".join(left + right)
        )
        if unread:
            read = sum(character.isalnum() for text in texts for character in _UNREADABLE.sub("", text))
            first, second = _trigrams(left), _trigrams(right)
            overlap = 2 * (first & second).total() / (first.total() + second.total())
            blended[row] += unread / (unread + read) * (overlap - blended[row])
    return blended


def _trigrams(runs: list[str]) -> Counter[str]:
    return Counter(f" {run} "[start : start + 3] for run in runs for start in range(len(run)))
