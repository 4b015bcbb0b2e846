"""Fine-tune each kind of encoder, and return the arrays that scoring needs."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from stsbench.neural import head
from stsbench.neural.checkpoint import LINEAR, Arrays, Checkpoint
from stsbench.neural.settings import Tuning
from stsbench.neural.training.loop import optimise, shuffled_batches
from stsbench.neural.training.transformer import Transformer

Ids = Sequence[int]

RANGE_SAMPLE = 1000


def fit_cross_encoder(
    base: Checkpoint,
    start: Arrays,
    orders: Sequence[tuple[Ids, Ids]],
    gold: np.ndarray,
    tuning: Tuning,
    checkpoint: Path,
) -> Arrays:
    """Tune every layer. `orders` holds each pair's tokens both ways round, and each step draws one."""
    # The word table is two thirds of the model and mostly unseen in training, so it stays as it is.
    trainable = {
        name: start.get(name, array)
        for name, array in base.arrays.items()
        if name not in ("words", "distances")
    }
    model = Transformer(base, trainable)

    def logits_of(step: int, batch: np.ndarray) -> Tensor:
        flips = np.random.default_rng([tuning.seed, step]).integers(2, size=len(batch))
        hidden, _ = model([orders[row][flip] for row, flip in zip(batch, flips, strict=True)])
        return model.linear("output", functional.gelu(model.linear("pooler", hidden)))[:, 0, 0]

    batches = shuffled_batches(
        [len(first) for first, _ in orders], tuning.batch_size, tuning.epochs, tuning.seed
    )
    optimise(model.parameters, lambda name: tuning.learning_rate, batches, logits_of, gold, checkpoint)
    return _export(model, orders, start)


def fit_bi_encoder(
    base: Checkpoint,
    start: Arrays,
    pairs: Sequence[tuple[Ids, Ids]],
    gold: np.ndarray,
    tuning: Tuning,
    checkpoint: Path,
) -> Arrays:
    """Tune a low-rank adapter, the biases and norms, and the head."""
    model = Transformer(base, {name: array for name, array in start.items() if not name.endswith(".range")})

    def logits_of(step: int, batch: np.ndarray) -> Tensor:
        hidden, padding = model([pairs[row][side] for side in (0, 1) for row in batch])
        mean = functional.normalize(((padding == 0)[..., None] * hidden).sum(1), dim=-1)
        projected = model.linear("project", hidden)
        both = (mean, functional.normalize(projected[..., 1:], dim=-1), projected[..., 0], padding)
        a, b = (head.Side(*parts) for parts in zip(*(part.chunk(2) for part in both), strict=True))
        return head.compare(torch, model.parameters, a, b)

    def rate_of(name: str) -> float:
        return tuning.learning_rate * (10 if name == "head.direct" else 2 if name.startswith("head.") else 1)

    batches = shuffled_batches(
        [max(map(len, pair)) for pair in pairs], tuning.batch_size, tuning.epochs, tuning.seed
    )
    optimise(model.parameters, rate_of, batches, logits_of, gold, checkpoint)
    return _export(model, pairs, start)


def new_adapter(base: Checkpoint, rank: int, seed: int) -> Arrays:
    """An adapter that changes nothing yet, under a head that starts as a scaled cosine."""
    random = np.random.default_rng(seed)

    def normal(*shape: int, over: int) -> np.ndarray:
        return random.normal(0, over**-0.5, shape)

    arrays = {name: array for name, array in base.arrays.items() if array.ndim == 1}
    for name in (f"{layer}.{part}" for layer in range(base.layers) for part in LINEAR):
        outputs, inputs = base.arrays[f"{name}.weight"].shape
        arrays |= {f"{name}.up": np.zeros((outputs, rank)), f"{name}.down": normal(rank, inputs, over=inputs)}
    tokens, hidden = head.TOKEN_WIDTH, head.HIDDEN_WIDTH
    salience = np.zeros((1, base.width))
    return arrays | {
        "project.weight": np.concatenate([salience, normal(tokens, base.width, over=base.width)]),
        "project.bias": np.zeros(1 + tokens),
        "head.token": normal(3 * tokens, hidden, over=16),
        "head.gap": normal(hidden, over=1),
        "head.token_bias": np.zeros(hidden),
        "head.join": normal(4 * hidden + 3, hidden, over=4 * hidden),
        "head.join_bias": np.zeros(hidden),
        "head.out": np.zeros(hidden),
        "head.direct": np.array([3.0, 1.0, -3.2]),
    }


def _export(model: Transformer, pairs: Sequence[tuple[Ids, Ids]], start: Arrays) -> Arrays:
    sample = pairs[:: max(1, len(pairs) // RANGE_SAMPLE)]
    arrays = model.export([ids for pair in sample for ids in pair])
    # A team's few pairs must not narrow the ranges that the starting weights measured on many.
    for name in (name for name in start if name.endswith(".range")):
        both = np.concatenate([arrays[name], start[name]])
        arrays[name] = np.stack([both.min(0), both.max(0)])
    return arrays
