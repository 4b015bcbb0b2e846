"""Chunk links with a relation and a score (DTSim, section 3.2.3), as interpretable STS defines them."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA

from stsbench.alignment.chunks import Chunked, acronyms, chunk_similarities
from stsbench.alignment.optimal import optimal_links
from stsbench.lexical.similarity import Relations
from stsbench.lexical.spelling import stemmer
from stsbench.lexical.wordnet import wordnet
from stsbench.text.chunker import Chunk
from stsbench.text.sentence import Sentence
from stsbench.text.words import number

LABELS = ("EQUI", "OPPO", "SPE1", "SPE2", "SIMI", "REL", "NOALI")
# These were chosen on the iSTS training sets.
_WORD_THRESHOLD = 0.3
_LEAST_AFFINITY = 0.3
_NEIGHBOUR_BONUS = 0.15
_KIND_BONUS = 0.15
_CLASS_BONUS = {True: 0.06, False: -0.14}
_KINDS = {"DATE": "date", "TIME": "date", "GPE": "place", "LOC": "place", "NORP": "place"}
_NEGATIONS = {"not", "no", "never"}


class ChunkLink(NamedTuple):
    """An unaligned chunk has None for its partner."""

    first: int | None
    second: int | None
    label: str
    score: int


class _Core(NamedTuple):
    """What the rules need to know about one chunk."""

    tokens: Chunk
    nouns: Chunk
    numbers: frozenset[float]
    kinds: frozenset[str]
    negated: bool
    word_class: str


def relate_chunks(first: Chunked, second: Chunked, words: np.ndarray, known: Relations) -> list[ChunkLink]:
    """Link chunks one to one, and label the links. Every chunk is in exactly one of the results."""
    rules = _Rules(first, second, words, known)
    links = [ChunkLink(x, y, *rules.label(x, y)) for x, y in optimal_links(rules.affinity(), _LEAST_AFFINITY)]
    left, right = {link.first for link in links}, {link.second for link in links}
    links += [ChunkLink(x, None, "NOALI", 0) for x in range(len(first.chunks)) if x not in left]
    return links + [ChunkLink(None, y, "NOALI", 0) for y in range(len(second.chunks)) if y not in right]


class _Rules:
    def __init__(self, first: Chunked, second: Chunked, words: np.ndarray, known: Relations) -> None:
        self.a, self.b = first.sentence, second.sentence
        self.left, self.right = _cores(first), _cores(second)
        self.antonyms = known.antonyms
        self.same = known.synonyms | _same_root(self.a, self.b)
        self.similarity = chunk_similarities(first, second, np.maximum(words, self.same), _WORD_THRESHOLD)
        self.acronyms = acronyms(first, second)
        self.similarity[self.acronyms] = 1
        self.opposed = chunk_similarities(first, second, self.antonyms * 1.0, 1) > 0

    def affinity(self) -> np.ndarray:
        """How likely each two chunks are to be linked: by their words, their kinds and their neighbours."""
        base = np.maximum(self.similarity, 0.5 * self.opposed)
        best = np.zeros((len(self.left) + 2, len(self.right) + 2))
        best[0, 0] = best[-1, -1] = 0.5
        for x, y in optimal_links(base, 0.4):
            best[x + 1, y + 1] = 1
        neighbours = best[:-2, :-2] + best[2:, 2:]
        alike = np.array(
            [
                [
                    _CLASS_BONUS[a.word_class == b.word_class] + _KIND_BONUS * bool(a.kinds & b.kinds)
                    for b in self.right
                ]
                for a in self.left
            ]
        )
        spoken = np.outer(
            [bool(core.tokens) for core in self.left], [bool(core.tokens) for core in self.right]
        )
        return (base + _NEIGHBOUR_BONUS * neighbours + alike) * spoken

    def label(self, x: int, y: int) -> tuple[str, int]:
        """The first rule that applies."""
        a, b, similarity = self.left[x], self.right[y], self.similarity[x, y]
        same = self.same[a.tokens][:, b.tokens]
        a_within, b_within = same.any(1).all(), same.any(0).all()
        if self.acronyms[x, y] or a_within or b_within:
            if a.negated != b.negated:
                return "OPPO", 4
            # Extra words add nothing if the other sentence has them in another chunk.
            a_said, b_said = self.same[a.tokens].any(1).all(), self.same[:, b.tokens].any(0).all()
            return (
                ("EQUI", 5)
                if self.acronyms[x, y] or (a_said and b_said)
                else ("SPE2" if a_said else "SPE1", 4)
            )
        if self.opposed[x, y]:
            return "OPPO", 4
        if a.numbers and b.numbers and a.numbers != b.numbers:
            return "SIMI", 4 if similarity >= 0.8 else 3
        if a.kinds & b.kinds - {"number"} and not same.any():
            return "SIMI", 2 if "place" in a.kinds else 3
        verbs = a.word_class == b.word_class == "verb"
        # "black dog" and "brown dog" are close in any vector space, but they are not the same dog.
        if (verbs and similarity >= 0.4) or (
            len(a.tokens) == len(b.tokens) and similarity > 0.6 and not same[-1, -1]
        ):
            return "EQUI", 5
        if a.nouns and b.nouns:
            if self.same[a.nouns][:, b.nouns].any():
                if (surplus := len(a.tokens) - len(b.tokens)) and similarity >= 0.6:
                    return "SPE1" if surplus > 0 else "SPE2", 4
                return "SIMI", 4 if similarity >= 0.6 else 3
            noun_a, noun_b = self.a.lemmas[a.nouns[-1]], self.b.lemmas[b.nouns[-1]]
            for label, narrow, broad in (("SPE1", noun_a, noun_b), ("SPE2", noun_b, noun_a)):
                if not wordnet().ancestors(narrow).isdisjoint(wordnet().senses(broad, "noun")[:2]):
                    return label, 4
        if a.word_class == b.word_class or similarity >= 0.6:
            return "SIMI", 4 if verbs or similarity >= 0.6 else 3
        return "REL", 4 if similarity >= 0.5 else 3


def _cores(side: Chunked) -> list[_Core]:
    s = side.sentence
    cores = []
    for chunk, tokens in zip(side.chunks, side.cores, strict=True):
        numbers = frozenset(value for token in tokens if (value := number(s.words[token])) is not None)
        kinds = {_KINDS.get(s.entities[token][2:]) for token in tokens} | {"number" if numbers else None}
        negated = any(s.lemmas[token] in _NEGATIONS for token in chunk)
        nouns = [token for token in tokens if s.classes[token] == "noun"]
        cores.append(
            _Core(
                tokens,
                nouns,
                numbers,
                frozenset(filter(None, kinds)),
                negated,
                s.classes[tokens[-1]] if tokens else "",
            )
        )
    return cores


def _same_root(first: Sentence, second: Sentence) -> np.ndarray:
    """The token pairs with one stem, one root in WordNet, or one slip of the keys between them."""
    left, right = (
        [_roots(word, lemma) for word, lemma in zip(s.lowered, s.lemmas, strict=True)]
        for s in (first, second)
    )
    same = np.zeros((len(left), len(right)), dtype=bool)
    for i, (word, stem, derived, known) in enumerate(left):
        for j, (other, other_stem, _, other_known) in enumerate(right):
            if (
                stem == other_stem
                or second.lemmas[j] in derived
                or (
                    not (known and other_known)
                    and min(len(word), len(other)) > 3
                    and OSA.distance(word, other) == 1
                )
            ):
                same[i, j] = True
    return same


@lru_cache(maxsize=1 << 15)
def _roots(word: str, lemma: str) -> tuple[str, str, list[str], bool]:
    word = word.strip(".,") or word
    return (
        word,
        stemmer()(word),
        wordnet().derived(lemma),
        bool(wordnet().senses(lemma)) or not word.isalpha(),
    )
