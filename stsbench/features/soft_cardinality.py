"""Soft cardinality (Jimenez et al., 2012)."""

from typing import Self

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from stsbench.features.base import Batch, Feature
from stsbench.features.overlap import ngrams


class SoftCardinality(Feature):
    """Overlap of content words in which similarly spelled words count as partly the same (DLS@CU).

    |A|′ = Σᵢ 1 / Σⱼ sim(aᵢ, aⱼ)^p, and |A ∩ B|′ = |A|′ + |B|′ − |A ∪ B|′. The value is
    (|A ∩ B|′ + bias) / (alpha · max(|A|′, |B|′) + (1 − alpha) · min(|A|′, |B|′)). sim is the same ratio,
    with bias_sim and alpha_sim, on plain sets of character q-grams for q from q1 to q2.
    """

    depth = "tags"

    p: PositiveFloat = 1
    bias: float = 0
    alpha: float = Field(default=0.5, ge=0, le=1)
    bias_sim: NonNegativeFloat = 0
    alpha_sim: float = Field(default=0.5, ge=0, le=1)
    q1: PositiveInt = 2
    q2: int = Field(default=4, ge=1, le=20)

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.q1 > self.q2:
            raise ValueError("q1 must not be greater than q2")
        return self

    def compute(self, batch: Batch) -> list[float]:
        return [
            self._measure(*({s.lowered[token] for token in s.meaningful} for s in pair))
            for pair in batch.sentences
        ]

    def _measure(self, first: set[str], second: set[str]) -> float:
        words = sorted(first | second)
        grams = [set().union(*(ngrams(word, q) for q in range(self.q1, self.q2 + 1))) for word in words]
        shared = np.array([[len(a & b) for b in grams] for a in grams])
        sizes = shared.diagonal()
        weights = _ratio(shared, sizes[:, None], sizes, self.bias_sim, self.alpha_sim) ** self.p

        def cardinality(members: set[str]) -> np.ndarray:
            inside = np.array([word in members for word in words])
            return (1 / (weights @ inside)[inside]).sum()

        a, b = cardinality(first), cardinality(second)
        return float(_ratio(a + b - cardinality(first | second), a, b, self.bias, self.alpha))


def _ratio(shared: np.ndarray, a: np.ndarray, b: np.ndarray, bias: float, alpha: float) -> np.ndarray:
    return (shared + bias) / (alpha * np.maximum(a, b) + (1 - alpha) * np.minimum(a, b))
