"""Features from transformer encoders."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import ClassVar, Literal

import numpy as np
from pydantic import PositiveFloat, PositiveInt

from stsbench.config.schema import Device
from stsbench.datasets.normalise import Pair
from stsbench.errors import UserError
from stsbench.features.base import Batch, Feature, Matches
from stsbench.features.tuned import WEIGHTS, TunedFeature
from stsbench.neural import scoring
from stsbench.neural.checkpoint import Arrays, Checkpoint, load_checkpoint, model_folder
from stsbench.neural.matches import match_words
from stsbench.neural.runtime import Encoder, load_tokenizer, read_weights
from stsbench.neural.settings import Tuning
from stsbench.neural.tokens import Ids, both_orders, fitting_ids
from stsbench.neural.unreadable import blend_unreadable
from stsbench.resources.sources import Source

SHIPPED = Path(__file__).parents[1] / "neural" / "shipped" / WEIGHTS
_WORD = re.compile(r"\w+(?:['-]\w+)*|\S")
_loading = Lock()


@lru_cache(maxsize=4)
def _encoder(base: str, model_type: str, weights: Path | None, device: Device, _written: int) -> Encoder:
    return Encoder(base, model_type, weights, device)


class EncoderFeature(Feature):
    threaded = True
    model_type: ClassVar[str] = "bert"

    base: Source = "all-MiniLM-L6-v2"

    def sources(self) -> list[str]:
        return [self.base]

    def compute(self, batch: Batch) -> np.ndarray:
        encoder = self.encoder(batch.device)
        ids = fitting_ids(encoder.tokenizer, batch.pairs)
        similarity = ids.average(self._score(encoder, ids.pairs)[:, None])[:, 0]
        return blend_unreadable(batch.pairs, similarity)

    def matches(self, batch: Batch) -> list[Matches] | None:
        method = "nearest token vectors (approximate: the score does not rest on single links)"
        words = [(_WORD.findall(first), _WORD.findall(second)) for first, second in batch.pairs]
        return [Matches(a, b, match_words(self.encoder(batch.device), a, b), method) for a, b in words]

    def encoder(self, device: Device) -> Encoder:
        weights, written = (self.weights, self._written) if isinstance(self, TunedFeature) else (None, 0)
        with _loading:
            return _encoder(self.base, self.model_type, weights, device, written)

    @abstractmethod
    def _score(self, encoder: Encoder, pairs: list[tuple[Ids, Ids]]) -> np.ndarray: ...


class EncoderCosine(EncoderFeature):
    """The cosine of a sentence encoder's mean token vectors, as sentence-transformers gives it."""

    def _score(self, encoder: Encoder, pairs: list[tuple[Ids, Ids]]) -> np.ndarray:
        return scoring.cosines(encoder, pairs)


class _TunedEncoder(EncoderFeature, TunedFeature, Tuning):
    start: Literal["shipped"] | Source | None = None

    def starting_weights(self) -> Path | None:
        return SHIPPED if self.start == "shipped" else Path(self.start) if self.start else None

    def fit(self, pairs: Sequence[Pair], gold: np.ndarray, checkpoint: Path) -> Arrays:
        if not find_spec("torch"):
            raise UserError(
                "Fine-tuning needs PyTorch. In the stsbench checkout, run: "
                "pip install '.[train]' (the extra stsbench[train])"
            )
        base, start = load_checkpoint(self.base, self.model_type), self.starting_weights()
        ids = fitting_ids(load_tokenizer(model_folder(self.base)), pairs)
        weights = read_weights(start) if start else {}
        if start and weights.get("0.qkv.bias", np.zeros(0)).shape != base.arrays["0.qkv.bias"].shape:
            raise UserError(f"The weights in {start} were not trained from {self.base}.")
        return self._fit(base, weights, ids.pairs, gold[ids.owners], checkpoint)

    @abstractmethod
    def _fit(
        self, base: Checkpoint, start: Arrays, ids: list[tuple[Ids, Ids]], gold: np.ndarray, checkpoint: Path
    ) -> Arrays: ...


class BiEncoder(_TunedEncoder):
    """A sentence encoder with a low-rank adapter, and a small head that compares token vectors."""

    epochs: PositiveInt = 3
    learning_rate: PositiveFloat = 3e-4
    rank: PositiveInt = 48

    def _score(self, encoder: Encoder, pairs: list[tuple[Ids, Ids]]) -> np.ndarray:
        return scoring.bi_encode(encoder, pairs)

    def _fit(
        self, base: Checkpoint, start: Arrays, ids: list[tuple[Ids, Ids]], gold: np.ndarray, checkpoint: Path
    ) -> Arrays:
        from stsbench.neural.training.fit import fit_bi_encoder, new_adapter

        return fit_bi_encoder(
            base, start or new_adapter(base, self.rank, self.seed), ids, gold, self, checkpoint
        )


class CrossEncoder(_TunedEncoder):
    """A fine-tuned DeBERTa-v3 that reads both texts at once, in both orders."""

    model_type = "deberta-v2"

    base: Source = "nli-deberta-v3-small"
    epochs: PositiveInt = 4
    learning_rate: PositiveFloat = 6e-5

    def matches(self, batch: Batch) -> None:
        return None

    def _score(self, encoder: Encoder, pairs: list[tuple[Ids, Ids]]) -> np.ndarray:
        return scoring.cross_encode(encoder, pairs)

    def _fit(
        self, base: Checkpoint, start: Arrays, ids: list[tuple[Ids, Ids]], gold: np.ndarray, checkpoint: Path
    ) -> Arrays:
        from stsbench.neural.training.fit import fit_cross_encoder

        return fit_cross_encoder(base, start, [both_orders(*pair) for pair in ids], gold, self, checkpoint)
