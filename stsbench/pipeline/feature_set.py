"""A run's features as one function from pairs to columns. Every stage and every scorer goes through it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from stsbench.config.schema import Device, Preprocess
from stsbench.datasets.dataset import Dataset
from stsbench.datasets.normalise import Pair
from stsbench.errors import StsbenchError
from stsbench.features.base import Batch, Feature
from stsbench.features.tuned import TunedFeature
from stsbench.resources.sources import source_digest
from stsbench.storage import digest, file_digest
from stsbench.text import annotate
from stsbench.text.pieces import Pieces, into_pieces
from stsbench.text.preprocess import word_map
from stsbench.text.sentence import Sentence


@dataclass(frozen=True)
class FeatureSet:
    features: dict[str, Feature]
    preprocess: Preprocess
    device: Device = "cpu"

    @cached_property
    def columns(self) -> list[str]:
        return [
            f"{name}.{part}" if part else name
            for name, feature in self.features.items()
            for part in feature.columns()
        ]

    @cached_property
    def depth(self) -> annotate.Depth | None:
        depths = [feature.depth for feature in self.features.values() if feature.depth]
        return max(depths, key=annotate.DEPTHS.index, default=None)

    @property
    def threaded(self) -> bool:
        return all(feature.threaded for feature in self.features.values())

    @property
    def tuned(self) -> dict[str, TunedFeature]:
        return {name: feature for name, feature in self.features.items() if isinstance(feature, TunedFeature)}

    @property
    def sources(self) -> list[str]:
        own = [source for feature in self.features.values() for source in feature.sources()]
        return list(dict.fromkeys([*(annotate.SOURCES if self.depth else ()), *own]))

    def only(self, names: Iterable[str]) -> Self:
        wanted = set(names)
        return replace(
            self, features={name: feature for name, feature in self.features.items() if name in wanted}
        )

    def with_tuned(self, tuned: dict[str, TunedFeature]) -> Self:
        """The same set, with these features in place of those of their names."""
        return replace(self, features=self.features | tuned)

    def key(self, name: str) -> str:
        """A hash of all that one feature's values depend on, apart from the pairs."""
        feature = self.features[name]
        weights = (
            (feature.weights or feature.starting_weights()) if isinstance(feature, TunedFeature) else None
        )
        return digest(
            [type(feature).__qualname__, feature.version, feature.model_dump(mode="json")],
            [source_digest(source) for source in self.only([name]).sources],
            feature.depth and [annotate.VERSION, self.preprocess.split_hyphens, word_map(self.preprocess)],
            weights and file_digest(weights),
        )

    def pairs_of(self, test: Dataset) -> list[Pair]:
        """Every pair of a test set, as these features see it."""
        return test.rows.verbatim if self.preprocess.verbatim_corpora and not test.file else test.rows.pairs

    def compute(self, pairs: Sequence[Pair], annotations: dict[str, Sentence] | None = None) -> np.ndarray:
        """A row for each normalised pair. A pair with an empty text has a row of NaN."""
        values = np.full((len(pairs), len(self.columns)), np.nan)
        if filled := [row for row, pair in enumerate(pairs) if all(pair)]:
            pieces = pieces_of(pairs)
            batch = self.batch(pieces.pairs, annotations)
            values[filled] = pieces.average(
                np.hstack([feature.values(batch) for feature in self.features.values()])
            )
            if not (finite := np.isfinite(values[filled]).all(0)).all():
                raise StsbenchError(
                    f"The feature {self.columns[finite.argmin()]} gave a value that is not a finite number."
                )
        return values

    def batch(self, pairs: Sequence[Pair], annotations: dict[str, Sentence] | None = None) -> Batch:
        return Batch(pairs, self.preprocess, self.depth, self.device, annotations)


def pieces_of(pairs: Sequence[Pair]) -> Pieces[Pair]:
    """What the features see of some pairs: none that is empty, and long ones in pieces."""
    return into_pieces([pair for pair in pairs if all(pair)])
