"""Cosines of summed word vectors."""

from functools import lru_cache

import numpy as np
from pydantic import Field

from stsbench.features.base import Batch, Feature
from stsbench.features.word_models import GLOVE, LSA, WORD2VEC, words_in
from stsbench.lexical.similarity import word_vectors
from stsbench.lexical.vectors import Vectors, VectorSettings, cosine, load_vectors
from stsbench.resources.sources import Source


class Embedding(Feature, VectorSettings):
    """The cosine of the sums of content-lemma vectors (DLS@CU)."""

    depth = "tags"

    vectors: Source = "en_core_web_lg"
    # Without this, a name that has no vector cannot even match itself.
    hash_unknown: bool = False

    def sources(self) -> list[str]:
        return [self.vectors]

    def compute(self, batch: Batch) -> list[float]:
        vectors = _vectors(self)
        sentences = [[s.lemmas[token] for token in s.meaningful] for pair in batch.sentences for s in pair]
        # A hyphenated word without a vector is the sum of its parts.
        sentences = [
            [part for lemma in lemmas for part in self._parts(lemma, vectors)] for lemmas in sentences
        ]
        places = {
            lemma: place
            for place, lemma in enumerate(dict.fromkeys(lemma for lemmas in sentences for lemma in lemmas))
        }
        rows = [vectors.find(lemma, lemma.title(), lemma.upper()) for lemma in places]
        table = vectors.matrix(rows)
        for (lemma, place), row in zip(places.items(), rows, strict=True):
            if row is None and self.hash_unknown:
                table[place] = vectors.invented(lemma)
        sums = [np.add.reduce(table[[places[lemma] for lemma in lemmas]]) for lemmas in sentences]
        return list(map(cosine, sums[::2], sums[1::2]))

    @staticmethod
    def _parts(lemma: str, vectors: Vectors) -> list[str]:
        return [lemma] if lemma in vectors.rows else [part for part in lemma.split("-") if part] or [lemma]


_vectors = lru_cache(maxsize=2)(load_vectors)


class ResultantVectors(Feature):
    """The cosine of the sums of content-word vectors, for each model (DTSim group 5)."""

    depth = "tags"

    models: dict[str, VectorSettings] = Field(
        default={"word2vec": WORD2VEC, "glove": GLOVE, "lsa": LSA}, min_length=1
    )

    def columns(self) -> list[str]:
        return list(self.models)

    def sources(self) -> list[str]:
        return ["wordnet", *(model.vectors for model in self.models.values())]

    def compute(self, batch: Batch) -> list[list[float]]:
        tables = [word_vectors(model) for model in self.models.values()]
        rows = []
        for pair, words in zip(batch.sentences, batch.shared(words_in), strict=True):
            left, right = ([own[token] for token in s.meaningful] for s, own in zip(pair, words, strict=True))
            rows.append([cosine(table.matrix(left).sum(0), table.matrix(right).sum(0)) for table in tables])
        return rows
