"""The trainable form of a checkpoint. `neural.graph` builds the same network for scoring."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from stsbench.neural.checkpoint import MAX_TOKENS, Arrays, Checkpoint
from stsbench.neural.head import PADDING


class Transformer:
    """A checkpoint's forward pass. The arrays named in `trainable` are added to it, or replace its own."""

    def __init__(self, checkpoint: Checkpoint, trainable: Arrays) -> None:
        self.checkpoint = checkpoint
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.parameters = {
            name: torch.tensor(array, dtype=torch.float32, device=self.device, requires_grad=True)
            for name, array in trainable.items()
        }
        frozen = {name: array for name, array in checkpoint.arrays.items() if name not in trainable}
        self.weights = {name: torch.from_numpy(array).to(self.device) for name, array in frozen.items()}
        self.weights |= self.parameters
        # While this is a dict, it collects the extremes of each linear layer's input channels.
        self.ranges: dict[str, Tensor] | None = None

    def __call__(self, sequences: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
        """The last hidden states, and the padding. For DeBERTa, only the first token's state is computed."""
        lengths = torch.tensor([len(ids) for ids in sequences], device=self.device)
        length = int(lengths.max())
        # Padding repeats the last token, so that it stays within the ranges that real tokens take.
        ids = torch.tensor(
            [[*ids, *[ids[-1]] * (length - len(ids))] for ids in sequences], device=self.device
        )
        padding = (torch.arange(length, device=self.device) >= lengths[:, None]) * PADDING
        hidden = self.weights["words"][ids]
        if not self.checkpoint.relative:
            hidden = hidden + self.weights["positions"][:length]
        hidden = self._norm("input_norm", hidden)
        with torch.autocast(self.device.type, torch.bfloat16, enabled=_has_bfloat16(self.device)):
            for layer in range(self.checkpoint.layers):
                mixed = self._attend(layer, hidden, padding)
                if self.checkpoint.relative and layer == self.checkpoint.layers - 1:
                    hidden, mixed = hidden[:, :1], mixed[:, :1]
                hidden = self._norm(f"{layer}.mix_norm", hidden + self.linear(f"{layer}.mix", mixed))
                expanded = functional.gelu(self.linear(f"{layer}.expand", hidden))
                hidden = self._norm(
                    f"{layer}.contract_norm", hidden + self.linear(f"{layer}.contract", expanded)
                )
        return hidden.float(), padding

    def linear(self, name: str, values: Tensor) -> Tensor:
        if self.ranges is not None:
            rows = values.flatten(0, -2).float()
            rows = torch.cat([rows, self.ranges.get(name, rows[:1])])
            self.ranges[name] = torch.stack([rows.amin(0), rows.amax(0)])
        weight = self.weights[f"{name}.weight"]
        if f"{name}.up" in self.weights:
            weight = weight + self.weights[f"{name}.up"] @ self.weights[f"{name}.down"]
        return functional.linear(values, weight, self.weights[f"{name}.bias"])

    def export(self, sample: Sequence[Sequence[int]]) -> Arrays:
        """The trained arrays, with the input ranges on `sample` that fix the int8 scales."""
        ranges: dict[str, Tensor] = {}
        self.ranges = ranges
        by_length = sorted(sample, key=len)
        with torch.no_grad():
            for start in range(0, len(by_length), 32):
                self(by_length[start : start + 32])
        self.ranges = None
        tensors = self.parameters | {f"{name}.range": extremes for name, extremes in ranges.items()}
        return {name: tensor.detach().cpu().numpy().astype(np.float16) for name, tensor in tensors.items()}

    def _norm(self, name: str, values: Tensor) -> Tensor:
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return functional.layer_norm(values, weight.shape, weight, bias, self.checkpoint.epsilon)

    def _attend(self, layer: int, hidden: Tensor, padding: Tensor) -> Tensor:
        batch, length, width = hidden.shape
        heads = self.checkpoint.heads
        # Heads come first, so that one product for each head serves the whole batch's distances.
        split = self.linear(f"{layer}.qkv", hidden).view(batch, length, 3, heads, -1)
        query, key, value = split.permute(2, 3, 0, 1, 4).contiguous()
        scores = query @ key.transpose(2, 3)
        if self.checkpoint.relative:
            scores = scores + self._distance_scores(layer, query, key)
        scale = (width // heads * (3 if self.checkpoint.relative else 1)) ** -0.5
        attention = torch.add(padding[:, None, :], scores, alpha=scale).softmax(-1)
        return (attention @ value).permute(1, 2, 0, 3).reshape(batch, length, width)

    def _distance_scores(self, layer: int, query: Tensor, key: Tensor) -> Tensor:
        """DeBERTa's content-to-position and position-to-content terms, over the distances that occur."""
        heads, batch, length, size = query.shape
        table = self.weights["distances"][MAX_TOKENS - length : MAX_TOKENS + length - 1]
        weight, bias = (
            self.weights[f"{layer}.qkv.{kind}"][: 2 * heads * size] for kind in ("weight", "bias")
        )
        as_query, as_key = functional.linear(table, weight, bias).view(-1, 2, heads, size).permute(1, 2, 3, 0)
        place = torch.arange(length, device=self.device)
        index = (place[:, None] - place + length - 1).expand(heads, batch, -1, -1)
        from_query = (query.flatten(1, 2) @ as_key).view(heads, batch, length, -1).gather(3, index)
        from_key = (key.flatten(1, 2) @ as_query).view(heads, batch, length, -1).gather(3, index.mT)
        return from_query + from_key.mT


def _has_bfloat16(device: torch.device) -> bool:
    """Emulated bfloat16 is far slower than float32, so it is used only where the hardware has it."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
