"""A feature with weights of its own, which `train` fits before the regressor."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import PrivateAttr

from stsbench.datasets.normalise import Pair
from stsbench.features.base import Feature

WEIGHTS = "weights.safetensors"
# Beside the weights: hashes of the pairs and sentences that they were trained on.
SEEN = "seen.npz"


class TunedFeature(Feature):
    _weights: Path | None = PrivateAttr(None)
    _written: int = PrivateAttr(0)  # tells one file from a later one at the same path

    @property
    def weights(self) -> Path | None:
        """The file that `compute` reads."""
        return self._weights

    def with_weights(self, weights: Path) -> Self:
        copy = self.model_copy()
        copy._weights, copy._written = weights, weights.stat().st_mtime_ns
        return copy

    def starting_weights(self) -> Path | None:
        """The weights that fitting continues from. A run without training data uses them as they are."""
        return None

    @abstractmethod
    def fit(self, pairs: Sequence[Pair], gold: np.ndarray, checkpoint: Path) -> dict[str, np.ndarray]:
        """Learn from pairs with scores from 0 to 5. Keep what a rerun can resume in `checkpoint`."""
