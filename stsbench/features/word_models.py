"""The stand-ins for DTSim's word models, and the word-by-word tables that its features share."""

from typing import ClassVar

import numpy as np

from stsbench.features.base import Batch, Feature
from stsbench.lexical.similarity import (
    PpdbSettings,
    Relations,
    Word,
    WordModel,
    relations,
    source_of,
    word_similarity,
    words_of,
)
from stsbench.lexical.vectors import VectorSettings
from stsbench.text.annotate import Depth

WORD2VEC = VectorSettings(vectors="word2vec_sample")
GLOVE = VectorSettings(vectors="en_core_web_lg", remove_mean=True, remove_components=10)
LSA = VectorSettings(vectors="wordnet")
PPDB = PpdbSettings(ppdb="ppdb")


class OneModelFeature(Feature):
    """A feature over one word model, which is word2vec unless a config names another."""

    depth: ClassVar[Depth | None] = "tags"

    words: WordModel = WORD2VEC

    def sources(self) -> list[str]:
        return ["wordnet", source_of(self.words)]


def words_in(batch: Batch) -> list[tuple[list[Word], list[Word]]]:
    return [(words_of(first), words_of(second)) for first, second in batch.sentences]


def relations_in(batch: Batch) -> list[Relations]:
    return [relations(*words) for words in batch.shared(words_in)]


def similarities_in(batch: Batch, model: WordModel) -> list[np.ndarray]:
    """For each pair, the similarity of every token to every token."""
    similarity = word_similarity(model)
    return [
        similarity.matrix(*words, known)
        for words, known in zip(batch.shared(words_in), batch.shared(relations_in), strict=True)
    ]


def content_similarities_in(batch: Batch, model: WordModel) -> list[np.ndarray]:
    tables = batch.shared(similarities_in, model)
    return [
        table[a.meaningful][:, b.meaningful] for table, (a, b) in zip(tables, batch.sentences, strict=True)
    ]
