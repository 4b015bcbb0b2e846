"""What a feature is, and the batch of pairs that it is given."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property, partial
from typing import Any, ClassVar, NamedTuple, TypeVar

import numpy as np

from stsbench.config.schema import Device, Preprocess, Settings
from stsbench.datasets.normalise import Pair
from stsbench.text.annotate import Depth, annotate
from stsbench.text.preprocess import preprocess
from stsbench.text.sentence import Sentence

T = TypeVar("T")


class Batch:
    """Pairs of normalised texts, none empty or longer than 1,000 characters."""

    def __init__(
        self,
        pairs: Sequence[Pair],
        settings: Preprocess,
        depth: Depth | None,
        device: Device = "cpu",
        annotations: dict[str, Sentence] | None = None,
    ) -> None:
        self.pairs, self.device = pairs, device
        self._settings, self._depth, self._annotations = settings, depth, annotations
        self._shared: dict[Hashable, Any] = {}

    @cached_property
    def sentences(self) -> list[tuple[Sentence, Sentence]]:
        """The pairs, annotated as deep as the features' `depth` asks."""
        texts = (text for pair in self.pairs for text in pair)
        known = self._annotations or preprocess(
            texts, self._settings, partial(annotate, depth=self._depth or "tags")
        )
        return [(known[first], known[second]) for first, second in self.pairs]

    def shared(self, compute: Callable[..., T], *settings: Hashable) -> T:
        """`compute(batch, *settings)`, worked out once for all the features that ask."""
        key = (compute, *settings)
        if key not in self._shared:
            self._shared[key] = compute(self, *settings)
        return self._shared[key]


class Matches(NamedTuple):
    """Which words of a pair a feature takes for partners."""

    first: list[str]
    second: list[str]
    links: list[tuple[int, int]]
    method: str


class Feature(Settings):
    """A subclass's fields are its settings in a config, and `list` shows its docstring's first line."""

    # Raise this when the values change, so that cached columns are computed again.
    version: ClassVar[int] = 1
    # The annotations that `compute` reads. None means the raw texts alone.
    depth: ClassVar[Depth | None] = None
    # Whether threads can share the work, because `compute` is quick or releases the interpreter lock.
    threaded: ClassVar[bool] = False

    def columns(self) -> list[str]:
        """What each column's name adds to the feature's. A feature with one column adds nothing."""
        return [""]

    def sources(self) -> list[str]:
        """The resources and files that the values depend on, besides the annotator's."""
        return []

    @abstractmethod
    def compute(self, batch: Batch) -> Any:
        """A row for each pair, as anything that numpy can read. A row depends on its own pair alone."""

    def matches(self, batch: Batch) -> list[Matches] | None:
        """The word partners behind the values, if this feature has any to show."""
        return None

    def values(self, batch: Batch) -> np.ndarray:
        return np.asarray(self.compute(batch), dtype=np.float64).reshape(
            len(batch.pairs), len(self.columns())
        )


def dice(first: set[Any], second: set[Any]) -> float:
    """2|A ∩ B| / (|A| + |B|), or 0 if both are empty."""
    return 2 * len(first & second) / (len(first) + len(second) or 1)
