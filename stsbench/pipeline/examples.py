"""The labelled pairs that a model trains on, less those that would leak a test set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from stsbench.datasets.dataset import Dataset
from stsbench.datasets.normalise import Pair
from stsbench.datasets.overlap import Seen
from stsbench.pipeline.feature_set import FeatureSet
from stsbench.pipeline.featurize import featurize
from stsbench.pipeline.runs import Run


@dataclass(frozen=True)
class Examples:
    """Some of the scored pairs of some datasets. Features are cached for whole datasets, and picked from."""

    datasets: list[Dataset]
    chosen: np.ndarray  # places among all the datasets' scored pairs

    @classmethod
    def of(cls, datasets: list[Dataset]) -> Self:
        return cls(datasets, np.arange(sum(len(dataset.rows.scored) for dataset in datasets)))

    def __len__(self) -> int:
        return len(self.chosen)

    @cached_property
    def pairs(self) -> list[Pair]:
        every = [pair for dataset in self.datasets for pair in dataset.rows.scored_pairs]
        return [every[place] for place in self.chosen]

    @cached_property
    def gold(self) -> np.ndarray:
        return np.concatenate([dataset.rows.gold[dataset.rows.scored] for dataset in self.datasets])[
            self.chosen
        ]

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, chosen=self.chosen[rows])

    def values(self, features: FeatureSet, jobs: int | None) -> np.ndarray:
        return np.vstack(featurize(features, [dataset.rows.scored_pairs for dataset in self.datasets], jobs))[
            self.chosen
        ]


class LeakFilter:
    """Finds training pairs that share too much with the test sets, their unscored lines included."""

    def __init__(self, run: Run, also: Sequence[Dataset] = ()) -> None:
        self._rule = run.config.drop_overlap
        tests = [*(run.tests if self._rule != "none" else ()), *also]
        self.tested = Seen.of([pair for test in tests for pair in test.rows.pairs])

    def leaks(self, pairs: Sequence[Pair]) -> np.ndarray:
        return self.tested.has_either(pairs) if self._rule == "sentences" else self.tested.has_pairs(pairs)

    def clean(self, examples: Examples) -> Examples:
        return examples.take(~self.leaks(examples.pairs))
