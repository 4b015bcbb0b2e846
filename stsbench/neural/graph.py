"""Build the ONNX graph that scores with a checkpoint.

The graph takes word vectors for a batch of sequences of one length, so nothing is padded or masked.
Its int8 scales are fixed, so a sequence's result does not depend on the rest of the batch.
"""

from typing import Any

import numpy as np
from onnx import ModelProto, TensorProto, helper, numpy_helper

from stsbench.neural.checkpoint import MAX_TOKENS, Checkpoint

# Without VNNI, x86 adds two u8 × s8 products in 16 bits. Weights of 7 bits cannot saturate that sum.
WEIGHT_LIMIT = 63
_SMOOTHING = 0.8
_MICROSOFT = "com.microsoft"


def build_graph(checkpoint: Checkpoint, int8: bool) -> ModelProto:
    """DeBERTa gives `logit`. BERT gives `mean`, `tokens` and, if it has a head, `salience`."""
    return _Builder(checkpoint, int8).build()


class _Builder:
    def __init__(self, checkpoint: Checkpoint, int8: bool) -> None:
        self.checkpoint, self.arrays, self.int8 = checkpoint, checkpoint.arrays, int8
        self.nodes: list[Any] = []
        self.constants: list[TensorProto] = []

    def build(self) -> ModelProto:
        hidden = self._encode()
        if self.checkpoint.relative:
            outputs = {"logit": self._linear("output", self._gelu(self._linear("pooler", hidden)))}
        else:
            mean = self._op("ReduceMean", hidden, axes=[1], keepdims=0)
            outputs = {"mean": self._op("LpNormalization", mean, axis=-1)}
            if "project.weight" not in self.arrays:
                outputs["tokens"] = hidden
            else:
                projected = self._linear("project", hidden)
                outputs["tokens"] = self._op("LpNormalization", self._slice(projected, 2, 1), axis=-1)
                outputs["salience"] = self._op("Gather", projected, np.array(0), axis=2)
        self.nodes += [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        graph = helper.make_graph(
            self.nodes,
            "encoder",
            [
                helper.make_tensor_value_info(
                    "words", TensorProto.FLOAT16, ["batch", "length", self.checkpoint.width]
                )
            ],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self.constants,
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_MICROSOFT, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8)

    def _encode(self) -> str:
        hidden = self._op("Cast", "words", to=TensorProto.FLOAT)
        self.length = self._op("Shape", "words", start=1, end=2)
        if self.checkpoint.relative:
            self._index_distances()
        else:
            hidden = self._op("Add", hidden, self._slice(self.arrays["positions"], 0, 0, self.length))
        hidden = self._norm("input_norm", hidden)
        attend = self._attend_relative if self.checkpoint.relative else self._attend
        for layer in range(self.checkpoint.layers):
            qkv = self._op("Split", self._linear(f"{layer}.qkv", hidden), axis=2, outputs=3)
            mixed = attend(layer, *qkv)
            if self.checkpoint.relative and layer == self.checkpoint.layers - 1:
                hidden, mixed = self._slice(hidden, 1, 0, 1), self._slice(mixed, 1, 0, 1)
            hidden = self._add_layer(f"{layer}.mix", mixed, hidden)
            hidden = self._add_layer(
                f"{layer}.contract", self._gelu(self._linear(f"{layer}.expand", hidden)), hidden
            )
        return hidden

    def _attend(self, layer: int, query: str, key: str, value: str) -> str:
        return self._op(
            "MultiHeadAttention", query, key, value, num_heads=self.checkpoint.heads, domain=_MICROSOFT
        )

    def _index_distances(self) -> None:
        """The rows of the distance table that this length uses, and each token pair's place among them."""
        self.first = self._op("Sub", np.array([MAX_TOKENS]), self.length)
        self.last = self._op("Add", np.array([MAX_TOKENS - 1]), self.length)
        place = self._slice(np.arange(MAX_TOKENS), 0, 0, self.length)
        index = self._op("Sub", self._op("Unsqueeze", place, np.array([1])), place)
        index = self._op("Add", index, self._op("Sub", self.length, np.array([1])))
        batch = self._op("Shape", "words", end=1)
        shape = self._op("Concat", batch, np.array([self.checkpoint.heads, 1, 1]), axis=0)
        self.indexes = [self._op("Expand", one, shape) for one in (index, self._op("Transpose", index))]

    def _attend_relative(self, layer: int, *qkv: str) -> str:
        heads, width = self.checkpoint.heads, self.checkpoint.width
        weight, bias = self._weights(f"{layer}.qkv")
        table = (self.arrays["distances"] @ weight.T + bias).reshape(-1, 3, heads, width // heads)
        as_query, as_key, _ = table.transpose(1, 2, 3, 0)
        scale = np.float32((3 * width // heads) ** -0.5)
        terms = []
        for content, positions, index in zip(qkv, (as_key, as_query), self.indexes, strict=False):
            by_head = self._op("Reshape", content, np.array([0, 0, heads, -1]))
            by_head = self._op("Transpose", by_head, perm=[0, 2, 1, 3])
            scores = self._op("MatMul", by_head, self._slice(positions * scale, 2, self.first, self.last))
            terms.append(self._op("GatherElements", scores, index, axis=3))
        extra = self._op("Add", terms[0], self._op("Transpose", terms[1], perm=[0, 1, 3, 2]))
        return self._op(
            "MultiHeadAttention", *qkv, "", "", extra, num_heads=heads, scale=float(scale), domain=_MICROSOFT
        )

    def _add_layer(self, name: str, values: str, skip: str) -> str:
        # onnxruntime's fused SkipLayerNormalization takes several times as long as these two.
        return self._norm(f"{name}_norm", self._op("Add", self._linear(name, values), skip))

    def _norm(self, name: str, values: str) -> str:
        return self._op("LayerNormalization", values, *self._weights(name), epsilon=self.checkpoint.epsilon)

    def _linear(self, name: str, values: str) -> str:
        weight, bias = self._weights(name)
        if not (self.int8 and f"{name}.range" in self.arrays):
            return self._op("Add", self._op("MatMul", values, weight.T), bias)
        # A few input channels are far larger than the rest. Dividing them down, and their weights up,
        # shares the rounding error between the two (SmoothQuant).
        extremes = self.arrays[f"{name}.range"]
        smooth = abs(extremes).max(0).clip(1e-2) ** _SMOOTHING / abs(weight).max(0).clip(1e-5) ** (
            1 - _SMOOTHING
        )
        low, high = min((extremes[0] / smooth).min(), 0), max((extremes[1] / smooth).max(), 1e-5)
        step = np.float32((high - low) / 255)
        zero = np.uint8(round(-low / step))
        weight = weight * smooth
        steps = abs(weight).max(1).clip(1e-8) / WEIGHT_LIMIT
        rounded = np.rint(weight.T / steps).astype(np.int8)
        values = self._op("QuantizeLinear", self._op("Mul", values, 1 / smooth), step, zero)
        return self._op(
            "MatMulIntegerToFloat", values, rounded, step, steps, zero, "", bias, domain=_MICROSOFT
        )

    def _gelu(self, values: str) -> str:
        return self._op("Gelu", values, domain=_MICROSOFT)

    def _slice(self, values: str | np.ndarray, axis: int, start: int | str, end: int | str = 2**31) -> str:
        bounds = [bound if isinstance(bound, str) else np.array([bound]) for bound in (start, end, axis)]
        return self._op("Slice", values, *bounds)

    def _weights(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self.arrays[f"{name}.weight"], self.arrays[f"{name}.bias"]

    def _op(self, kind: str, *inputs: Any, outputs: int = 1, **attributes: Any) -> Any:
        """Add a node, and return its output's name. An input that is not a name becomes a constant."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        results = [f"{kind}_{len(self.nodes)}_{number}" for number in range(outputs)]
        self.nodes.append(helper.make_node(kind, names, results, **attributes))
        return results if outputs > 1 else results[0]

    def _constant(self, value: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"constant_{len(self.constants)}"))
        return self.constants[-1].name
