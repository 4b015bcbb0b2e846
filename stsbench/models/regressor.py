"""A fitted regressor as plain arrays. Scoring with it needs numpy alone, and loading it runs no code."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np

from stsbench.storage import write_json

_ARRAYS = ("centre", "spread", "weights", "support")
_SHAPLEY_ORDERS = 64
_BLOCK = 256


@dataclass(frozen=True)
class Regressor:
    """intercept + weights · z, where z = (x − centre) / spread. An SVR has RBF(z, support) in place of z."""

    columns: list[str]  # those that it reads
    centre: np.ndarray  # the training mean
    spread: np.ndarray
    weights: np.ndarray
    intercept: float
    support: np.ndarray = field(default_factory=lambda: np.zeros(0))
    gamma: float | None = None
    chosen: dict[str, Any] = field(default_factory=dict)  # settings that fitting chose, such as alpha

    def unclipped(self, values: np.ndarray) -> np.ndarray:
        scaled = (values - self.centre) / self.spread
        if self.gamma is None:
            return scaled @ self.weights + self.intercept
        scores = np.full(len(values), self.intercept)
        lengths = (self.support**2).sum(1)
        for start in range(0, len(values), _BLOCK):
            block = scaled[start : start + _BLOCK]
            distances = (block**2).sum(1)[:, None] + lengths - 2 * block @ self.support.T
            scores[start : start + _BLOCK] += np.exp(-self.gamma * distances) @ self.weights
        return scores

    def contributions(self, row: np.ndarray) -> tuple[float, np.ndarray]:
        """The score at `centre`, and what each column adds to it. They sum to the unclipped score.

        For an SVR these are Shapley values, estimated from a seeded sample of column orders.
        """
        base = float(self.unclipped(self.centre[None])[0])
        if self.gamma is None:
            return base, self.weights * (row - self.centre) / self.spread
        random = np.random.default_rng(0)
        added = np.zeros(len(row))
        for _ in range(_SHAPLEY_ORDERS):
            turn = random.permutation(len(row))
            path = np.where(turn < np.arange(len(row) + 1)[:, None], row, self.centre)
            added += np.diff(self.unclipped(path))[turn]
        return base, added / _SHAPLEY_ORDERS

    def save(self, folder: Path) -> None:
        write_json(
            folder / "regressor.json",
            {
                "columns": self.columns,
                "intercept": self.intercept,
                "gamma": self.gamma,
                "chosen": self.chosen,
            },
        )
        np.savez_compressed(folder / "regressor.npz", **{name: getattr(self, name) for name in _ARRAYS})

    @classmethod
    def load(cls, folder: Path) -> Self:
        with np.load(folder / "regressor.npz", allow_pickle=False) as arrays:
            return cls(
                **json.loads((folder / "regressor.json").read_bytes()),
                **{name: arrays[name] for name in _ARRAYS},
            )
