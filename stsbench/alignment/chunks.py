"""Optimal chunk alignment (DTSim, section 3.2.2)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stsbench.alignment.optimal import optimal_score
from stsbench.text.chunker import Chunk
from stsbench.text.sentence import Sentence
from stsbench.text.words import is_acronym, is_punctuation


@dataclass(frozen=True)
class Chunked:
    sentence: Sentence
    chunks: list[Chunk]

    @cached_property
    def cores(self) -> list[Chunk]:
        """Each chunk's content words, or its stop words if it has none. Punctuation alone has no core."""
        words = self.sentence.words
        # The "A" of "bulb A is" is a label, not an article, and "the same path" says more than "a path".
        classes = ["other", *self.sentence.classes, "other"]
        labels = {
            token
            for token, word in enumerate(self.sentence.lowered)
            if word == "same"
            or (
                word == "a"
                and classes[token] == "noun"
                and (words[token] == "A" or classes[token + 2] in ("verb", "other"))
            )
        }
        content = labels.union(self.sentence.content)
        return [
            [token for token in chunk if token in content]
            or [token for token in chunk if not is_punctuation(words[token])]
            for chunk in self.chunks
        ]

    @cached_property
    def named(self) -> list[Chunk]:
        """Each chunk's content words that are part of a name."""
        in_names = {token for name in self.sentence.names for token in name}.intersection(
            self.sentence.content
        )
        return [[token for token in chunk if token in in_names] for chunk in self.chunks]

    def text(self, chunk: int) -> str:
        return " ".join(self.sentence.words[token] for token in self.chunks[chunk])


def chunk_similarities(first: Chunked, second: Chunked, words: np.ndarray, threshold: float) -> np.ndarray:
    """Each chunk pair's similarity by optimal word alignment. `words` holds every token pair's."""
    similarity = np.zeros((len(first.chunks), len(second.chunks)))
    # Most chunk pairs have no similar words, and need no assignment.
    left, right = (
        {token: chunk for chunk, core in enumerate(side.cores) for token in core} for side in (first, second)
    )
    for x, y in {
        (left[i], right[j]) for i, j in np.argwhere(words >= threshold).tolist() if i in left and j in right
    }:
        similarity[x, y] = optimal_score(words[first.cores[x]][:, second.cores[y]], threshold)
    return similarity


def same_names(first: Chunked, second: Chunked) -> np.ndarray:
    """The chunk pairs that count as equivalent: names that share a word, or a name and its acronym."""
    same = acronyms(first, second)
    for x, name in enumerate(first.named):
        words = {first.sentence.lowered[token] for token in name}
        for y, other in enumerate(second.named if name else ()):
            same[x, y] |= any(second.sentence.lowered[token] in words for token in other)
    return same


def acronyms(first: Chunked, second: Chunked) -> np.ndarray:
    found = np.zeros((len(first.chunks), len(second.chunks)), dtype=bool)
    for short, long, view in ((first, second, found), (second, first, found.T)):
        for x, core in enumerate(short.cores):
            if len(core) == 1 and (word := short.sentence.words[core[0]]).isupper():
                view[x] |= [
                    is_acronym(word, [long.sentence.words[token] for token in other]) for other in long.cores
                ]
    return found
