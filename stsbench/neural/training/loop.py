"""A seeded AdamW loop that resumes from its last checkpoint."""

import logging
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from stsbench import progress
from stsbench.storage import atomic_folder, is_intact, seal

log = logging.getLogger(__name__)

CHECKPOINT_SECONDS = 120.0
WARM_UP = 0.1


def shuffled_batches(lengths: Sequence[int], size: int, epochs: int, seed: int) -> list[np.ndarray]:
    """Batches of example numbers. Each holds examples of like length, so that little is padded."""
    random = np.random.default_rng(seed)
    batches = []
    for _ in range(epochs):
        order = np.argsort(np.array(lengths) * random.uniform(0.9, 1.1, len(lengths)))
        batches += [order[start : start + size] for start in random.permutation(range(0, len(order), size))]
    return batches


def optimise(
    parameters: dict[str, Tensor],
    rate_of: Callable[[str], float],
    batches: Sequence[np.ndarray],
    logits_of: Callable[[int, np.ndarray], Tensor],
    gold: np.ndarray,
    checkpoint: Path,
) -> None:
    """Minimise the cross-entropy of `logits_of(step, batch)` against gold / 5. The rate rises, then falls."""
    rates = {name: rate_of(name) for name in parameters}
    optimiser = torch.optim.AdamW([{"params": [tensor]} for tensor in parameters.values()], fused=True)
    first = _restore(checkpoint, parameters, optimiser)
    if first:
        log.info("Resuming from step %d of %d.", first, len(batches))
    saved = time.monotonic()
    with progress.track("Fine-tuning", sum(map(len, batches[first:]))) as advance:
        for step, batch in enumerate(batches[first:], first):
            factor = min((step + 1) / (WARM_UP * len(batches)), (1 - step / len(batches)) / (1 - WARM_UP), 1)
            for group, rate in zip(optimiser.param_groups, rates.values(), strict=True):
                group["lr"] = rate * factor
            logits = logits_of(step, batch)
            target = torch.tensor(gold[batch] / 5, dtype=torch.float32, device=logits.device)
            torch.nn.functional.binary_cross_entropy_with_logits(logits, target).backward()
            torch.nn.utils.clip_grad_norm_(parameters.values(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            advance(len(batch))
            if time.monotonic() - saved >= CHECKPOINT_SECONDS:
                _save(checkpoint, step + 1, parameters, optimiser)
                log.info("Saved a checkpoint at step %d of %d.", step + 1, len(batches))
                saved = time.monotonic()


def _save(folder: Path, step: int, parameters: dict[str, Tensor], optimiser: torch.optim.Optimizer) -> None:
    tensors = {"step": torch.tensor(step), **parameters}
    for name, tensor in parameters.items():
        tensors |= {f"{name}/{part}": value for part, value in optimiser.state[tensor].items()}
    with atomic_folder(folder) as scratch:
        save_file(
            {name: tensor.detach().contiguous() for name, tensor in tensors.items()},
            scratch / "state.safetensors",
        )
        seal(scratch)


def _restore(folder: Path, parameters: dict[str, Tensor], optimiser: torch.optim.Optimizer) -> int:
    if not is_intact(folder):
        return 0
    tensors = load_file(folder / "state.safetensors")
    for name, tensor in parameters.items():
        tensor.data.copy_(tensors[name])
        parts = [key for key in tensors if key.startswith(f"{name}/")]
        optimiser.state[tensor] = {
            key.partition("/")[2]: tensors[key].to(tensor.device, copy=True) for key in parts
        }
    return int(tensors["step"])
