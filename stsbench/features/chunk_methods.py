"""DTSim's features over chunks."""

import numpy as np
from pydantic import Field

from stsbench.alignment.chunks import Chunked, chunk_similarities, same_names
from stsbench.alignment.optimal import optimal_score
from stsbench.alignment.relations import LABELS, ChunkLink, relate_chunks
from stsbench.features.base import Batch
from stsbench.features.word_models import OneModelFeature, relations_in, similarities_in
from stsbench.lexical.similarity import WordModel
from stsbench.text import chunker


class _ChunkFeature(OneModelFeature):
    depth = "entities"

    def sources(self) -> list[str]:
        return [*super().sources(), *chunker.SOURCES]


class OptimalChunkAlignment(_ChunkFeature):
    """Optimal alignment of chunks, with the rules for names and acronyms (DTSim group 2)."""

    word_threshold: float = Field(default=0.5, ge=0, le=1)
    chunk_threshold: float = Field(default=0.6, ge=0, le=1)

    def compute(self, batch: Batch) -> list[float]:
        scores = []
        for pair, words in zip(
            batch.shared(chunks_in), batch.shared(similarities_in, self.words), strict=True
        ):
            similarity = np.maximum(chunk_similarities(*pair, words, self.word_threshold), same_names(*pair))
            left, right = ([chunk for chunk, core in enumerate(side.cores) if core] for side in pair)
            scores.append(optimal_score(similarity[left][:, right], self.chunk_threshold))
        return scores


class ChunkRelationScore(_ChunkFeature):
    """The mean score of the chunk relations, unaligned chunks included, over 5 (DTSim group 4)."""

    def compute(self, batch: Batch) -> list[float]:
        return [
            sum(link.score for link in links) / (5 * len(links))
            for links in batch.shared(chunk_links_in, self.words)
        ]


class ChunkRelationShares(_ChunkFeature):
    """The share of chunk links that has each relation (DTSim group 11)."""

    def columns(self) -> list[str]:
        return [label.lower() for label in LABELS]

    def compute(self, batch: Batch) -> list[list[float]]:
        labelled = [[link.label for link in links] for links in batch.shared(chunk_links_in, self.words)]
        return [[labels.count(label) / len(labels) for label in LABELS] for labels in labelled]


def chunks_in(batch: Batch) -> list[tuple[Chunked, Chunked]]:
    return [(Chunked(a, chunker.chunk(a)), Chunked(b, chunker.chunk(b))) for a, b in batch.sentences]


def chunk_links_in(batch: Batch, model: WordModel) -> list[list[ChunkLink]]:
    parts = zip(
        batch.shared(chunks_in), batch.shared(similarities_in, model), batch.shared(relations_in), strict=True
    )
    return [relate_chunks(*pair, words, known) for pair, words, known in parts]
