"""DTSim's word similarity (section 3.1): WordNet first, then one word model."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Discriminator, Tag

from stsbench.config.schema import Settings
from stsbench.lexical.ppdb import paraphrases
from stsbench.lexical.vectors import VectorSettings, load_vectors
from stsbench.lexical.wordnet import wordnet
from stsbench.resources.sources import Source
from stsbench.text.sentence import Sentence
from stsbench.text.words import number


class PpdbSettings(Settings):
    ppdb: Source


def _kind(value: Any) -> str:
    return (
        "(ppdb)"
        if isinstance(value, PpdbSettings) or (isinstance(value, dict) and "ppdb" in value)
        else "(vectors)"
    )


WordModel = Annotated[
    Annotated[VectorSettings, Tag("(vectors)")] | Annotated[PpdbSettings, Tag("(ppdb)")], Discriminator(_kind)
]


def source_of(model: WordModel) -> str:
    return model.ppdb if isinstance(model, PpdbSettings) else model.vectors


class Word(NamedTuple):
    text: str
    lemma: str
    word_class: str

    def spellings(self) -> Iterator[str]:
        """What to look the word up as, in order: itself, its lemma, then its WordNet synonyms."""
        yield from (self.text, self.text.lower(), self.lemma)
        yield from wordnet().synonyms(self.lemma, self.word_class)


def words_of(sentence: Sentence) -> list[Word]:
    return list(map(Word, sentence.words, sentence.lemmas, sentence.classes))


class Relations(NamedTuple):
    """For every pair of two sentences' words, whether they are the same or synonyms, and whether antonyms."""

    synonyms: np.ndarray
    antonyms: np.ndarray


def relations(first: Sequence[Word], second: Sequence[Word]) -> Relations:
    others = [(_meanings(word), word.lemma) for word in second]
    synonyms = [[not mine.isdisjoint(theirs) for theirs, _ in others] for mine in map(_meanings, first)]
    antonyms = [
        [lemma in mine for _, lemma in others] for mine in (wordnet().antonyms(word.lemma) for word in first)
    ]
    shape = (len(first), len(second))
    same = np.array(synonyms, dtype=bool).reshape(shape)
    return Relations(same, np.array(antonyms, dtype=bool).reshape(shape) & ~same)


@lru_cache(maxsize=1 << 16)
def _meanings(word: Word) -> frozenset[object]:
    if (value := number(word.text)) is not None:
        return frozenset([f"#{value}"])
    return frozenset([word.text.lower(), word.lemma, *wordnet().senses(word.lemma, word.word_class)])


class WordSimilarity:
    """sim(w1, w2): 1 for synonyms, 0 for antonyms, and otherwise the model's similarity."""

    def __init__(self, model: WordModel) -> None:
        self._model = _Ppdb(model) if isinstance(model, PpdbSettings) else word_vectors(model)

    def matrix(self, first: Sequence[Word], second: Sequence[Word], known: Relations) -> np.ndarray:
        similarity = self._model.similarity(first, second).clip(0, 1)
        similarity[known.antonyms] = 0
        similarity[known.synonyms] = 1
        return similarity


class WordVectors:
    """Vectors for words, with the paper's fallbacks. A word that none of them finds gets zeros."""

    def __init__(self, settings: VectorSettings) -> None:
        self._vectors = load_vectors(settings)
        self._vector = lru_cache(maxsize=1 << 14)(self._look_up)

    def matrix(self, words: Sequence[Word]) -> np.ndarray:
        return np.array([self._vector(word) for word in words]).reshape(len(words), self._vectors.width)

    def similarity(self, first: Sequence[Word], second: Sequence[Word]) -> np.ndarray:
        left, right = self.matrix(first), self.matrix(second)
        lengths = np.outer(np.linalg.norm(left, axis=1), np.linalg.norm(right, axis=1))
        return left @ right.T / lengths.clip(1e-12)

    def _look_up(self, word: Word) -> np.ndarray:
        return self._vectors.matrix([self._vectors.find(*word.spellings())])[0]


class _Ppdb:
    def __init__(self, settings: PpdbSettings) -> None:
        self._table = paraphrases(settings.ppdb)
        self._entry = lru_cache(maxsize=1 << 16)(self._look_up)

    def similarity(self, first: Sequence[Word], second: Sequence[Word]) -> np.ndarray:
        others = [self._entry(word) for word in second]
        scores = [
            [mine.get(other, 0.0) for other in others]
            for mine in (self._table.of(self._entry(word)) for word in first)
        ]
        return np.array(scores).reshape(len(first), len(second))

    def _look_up(self, word: Word) -> str:
        return next((spelling for spelling in word.spellings() if spelling in self._table), word.lemma)


@lru_cache(maxsize=8)
def word_similarity(model: WordModel) -> WordSimilarity:
    return WordSimilarity(model)


@lru_cache(maxsize=8)
def word_vectors(settings: VectorSettings) -> WordVectors:
    return WordVectors(settings)
