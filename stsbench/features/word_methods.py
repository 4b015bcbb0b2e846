"""DTSim's features over word-to-word similarities."""

from collections.abc import Iterator

import numpy as np
from pydantic import Field

from stsbench.alignment.optimal import optimal_links, optimal_score
from stsbench.features.base import Batch, Feature, Matches
from stsbench.features.word_models import (
    GLOVE,
    LSA,
    PPDB,
    WORD2VEC,
    OneModelFeature,
    content_similarities_in,
    relations_in,
    similarities_in,
)
from stsbench.lexical.similarity import WordModel, source_of
from stsbench.text.sentence import Sentence

_CLASSES = ["noun", "verb", "adjective", "adverb", "other"]


class _EveryModelFeature(Feature):
    depth = "tags"

    models: dict[str, WordModel] = Field(
        default={"word2vec": WORD2VEC, "glove": GLOVE, "lsa": LSA, "ppdb": PPDB}, min_length=1
    )

    def columns(self) -> list[str]:
        return list(self.models)

    def sources(self) -> list[str]:
        return ["wordnet", *map(source_of, self.models.values())]

    def _tables(self, batch: Batch) -> Iterator[tuple[np.ndarray, ...]]:
        """For each pair, its content words' similarities under each model."""
        return zip(
            *(batch.shared(content_similarities_in, model) for model in self.models.values()), strict=True
        )


class OptimalWordAlignment(_EveryModelFeature):
    """Optimal alignment of content words, for each word model (DTSim group 1)."""

    threshold: float = Field(default=0.5, ge=0, le=1)

    def compute(self, batch: Batch) -> list[list[float]]:
        return [[optimal_score(table, self.threshold) for table in tables] for tables in self._tables(batch)]

    def matches(self, batch: Batch) -> list[Matches]:
        method = f"optimal alignment of content words ({next(iter(self.models))})"
        return [
            Matches(
                a.words,
                b.words,
                [(a.meaningful[i], b.meaningful[j]) for i, j in optimal_links(tables[0], self.threshold)],
                method,
            )
            for (a, b), tables in zip(batch.sentences, self._tables(batch), strict=True)
        ]


class SimilarityMatrix(_EveryModelFeature):
    """a·W·bᵀ / (‖a‖‖b‖) over all content-word similarities, for each word model (DTSim group 3)."""

    threshold: float = Field(default=0.8, ge=0, le=1)

    def compute(self, batch: Batch) -> list[list[float]]:
        rows = []
        for pair, tables in zip(batch.sentences, self._tables(batch), strict=True):
            # The vectors are binary, so a repeated word counts once.
            left, right = (
                list({s.lemmas[token]: place for place, token in enumerate(s.meaningful)}.values())
                for s in pair
            )
            weights = np.array(tables)[:, left][:, :, right]
            rows.append((weights * (weights >= self.threshold)).sum((1, 2)) / np.sqrt(len(left) * len(right)))
        return rows


class WordClassAlignment(OneModelFeature):
    """Optimal alignment within nouns, verbs, adjectives, adverbs and other words (DTSim group 6)."""

    threshold: float = Field(default=0.5, ge=0, le=1)

    def columns(self) -> list[str]:
        return _CLASSES

    def compute(self, batch: Batch) -> np.ndarray:
        return batch.shared(_class_scores, self.words, self.threshold)


class NounVerbProduct(OneModelFeature):
    """The nouns' alignment score times the verbs' (DTSim group 7)."""

    threshold: float = Field(default=0.5, ge=0, le=1)

    def compute(self, batch: Batch) -> np.ndarray:
        return batch.shared(_class_scores, self.words, self.threshold)[:, :2].prod(1)


class AntonymPresence(Feature):
    """Whether a word of one sentence is a WordNet antonym of a word of the other (DTSim group 12)."""

    depth = "tags"

    def sources(self) -> list[str]:
        return ["wordnet"]

    def compute(self, batch: Batch) -> list[bool]:
        return [bool(known.antonyms.any()) for known in batch.shared(relations_in)]


def _class_scores(batch: Batch, model: WordModel, threshold: float) -> np.ndarray:
    def of_class(sentence: Sentence, word_class: str) -> list[int]:
        return [token for token in sentence.meaningful if sentence.classes[token] == word_class]

    return np.array(
        [
            [optimal_score(table[of_class(a, kind)][:, of_class(b, kind)], threshold) for kind in _CLASSES]
            for (a, b), table in zip(batch.sentences, batch.shared(similarities_in, model), strict=True)
        ]
    )
