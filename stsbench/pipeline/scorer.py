"""Features, then a regressor: the one thing that every run comes down to."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from stsbench.config.schema import Device
from stsbench.datasets.normalise import MAX_CHARACTERS, Pair, normalise, too_long
from stsbench.datasets.table import as_text
from stsbench.errors import UserError
from stsbench.models.regressor import Regressor
from stsbench.models.selection import feature_of
from stsbench.pipeline.feature_set import FeatureSet
from stsbench.pipeline.workers import chunked, parallel_map
from stsbench.storage import digest


@dataclass(frozen=True)
class Scorer:
    all_features: FeatureSet
    regressor: Regressor

    def score(self, pairs: Iterable[Sequence[str]], jobs: int | None = None) -> list[float]:
        """A score from 0 to 5 for each pair of texts, in order. A pair with an empty text gets NaN."""
        return [score for scores in self.stream(checked(pairs), jobs) for score in scores.tolist()]

    def explain(self, first: str, second: str) -> dict[str, Any]:
        """The score, the words that matched, and what each feature contributed."""
        from stsbench.pipeline.explain import explain

        return explain(self, first, second)

    def stream(self, pairs: Iterable[Pair], jobs: int | None) -> Iterator[np.ndarray]:
        return parallel_map(self.score_chunk, chunked(pairs), jobs, self.features.threaded)

    def score_chunk(self, pairs: Sequence[Pair]) -> np.ndarray:
        pairs = [(normalise(first), normalise(second)) for first, second in pairs]
        return self.from_values(pairs, self.features.compute(pairs))

    def from_values(self, pairs: Sequence[Pair], values: np.ndarray) -> np.ndarray:
        """Scores from normalised pairs and their `features` columns."""
        scores = self.regressor.unclipped(values[:, self.read_columns]).clip(0, 5)
        scores[[first == second != "" for first, second in pairs]] = 5
        return scores

    @cached_property
    def features(self) -> FeatureSet:
        """Those that the regressor reads."""
        return self.all_features.only(map(feature_of, self.regressor.columns))

    @cached_property
    def read_columns(self) -> list[int]:
        return [self.features.columns.index(column) for column in self.regressor.columns]

    @cached_property
    def key(self) -> str:
        """A hash of all that the scores depend on."""
        model = self.regressor
        numbers = [
            model.centre.tolist(),
            model.spread.tolist(),
            model.weights.tolist(),
            model.intercept,
            model.gamma,
        ]
        return digest([self.features.key(name) for name in self.features.features], model.columns, numbers)

    def on(self, device: Device, check: bool = True) -> Self:
        """The same scorer on another device. With `check`, this machine must have it."""
        if device != "cpu" and check:
            from stsbench.neural.runtime import providers_for

            if device != "cuda":
                raise UserError(f"The device must be cpu or cuda, not {device}.")
            providers_for(device)
        return replace(self, all_features=replace(self.all_features, device=device))


def checked(pairs: Iterable[Sequence[str]]) -> Iterator[Pair]:
    """Pairs from a caller's list, array or data frame. None and NaN are empty texts."""
    rows: Iterable[Any] = pairs.itertuples(index=False) if hasattr(pairs, "itertuples") else pairs
    for number, pair in enumerate(rows):
        if isinstance(pair, str | dict | set) or not hasattr(pair, "__len__") or len(pair) != 2:
            raise UserError(
                f'pairs[{number}] is not a pair of texts. Pass a list of pairs, as in [("A", "B")].'
            )
        if not all(
            text is None or isinstance(text, str) or (isinstance(text, float) and np.isnan(text))
            for text in pair
        ):
            raise UserError(f"pairs[{number}] holds something that is not text: {pair!r:.80}")
        first, second = map(as_text, pair)
        if max(len(first), len(second)) > MAX_CHARACTERS:
            raise UserError(f"pairs[{number}]: {too_long((first, second))}")
        yield first, second
