"""Read a BERT or DeBERTa-v3 checkpoint into one set of names, and apply tuned weights to it."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from stsbench.errors import UserError
from stsbench.resources.catalogue import catalogue
from stsbench.resources.fetching import fetch

Arrays = dict[str, np.ndarray]

MAX_TOKENS = 512
LINEAR = ("qkv", "mix", "expand", "contract")
_PARTS = {
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "contract_norm": "output.LayerNorm",
}


@dataclass(frozen=True)
class Checkpoint:
    """A post-norm transformer. It has absolute `positions` (BERT) or a table of `distances` (DeBERTa)."""

    arrays: Arrays
    layers: int
    heads: int
    epsilon: float

    @property
    def width(self) -> int:
        return self.arrays["words"].shape[1]

    @property
    def relative(self) -> bool:
        return "distances" in self.arrays

    def tuned(self, weights: Arrays) -> "Checkpoint":
        """Replace the arrays that `weights` names, and merge each low-rank adapter: W + up · down."""
        arrays = self.arrays | {name: array.astype(np.float32) for name, array in weights.items()}
        for name in [name.removesuffix(".up") for name in weights if name.endswith(".up")]:
            # Double precision, so that every CPU rounds to the same int8 weights.
            change = arrays.pop(f"{name}.up").astype(np.float64) @ arrays.pop(f"{name}.down")
            arrays[f"{name}.weight"] = (arrays[f"{name}.weight"] + change).astype(np.float32)
        return replace(self, arrays=arrays)


def model_folder(base: str) -> Path:
    """The folder of a catalogue model, or of a user's `model.safetensors`."""
    return fetch(base) if base in catalogue() else Path(base).parent


def load_checkpoint(base: str, model_type: str) -> Checkpoint:
    folder = model_folder(base)
    try:
        config = json.loads((folder / "config.json").read_bytes())
        if config["model_type"] != model_type or config["hidden_act"] != "gelu":
            raise UserError(f"{base} is a {config['model_type']} model; this feature needs {model_type}.")
        stored = load_file(folder / "model.safetensors")
        arrays = _rename(
            {name.removeprefix("bert.").removeprefix("deberta."): array for name, array in stored.items()},
            config,
        )
    except (FileNotFoundError, KeyError) as error:
        raise UserError(
            f"{base} is not a {model_type} model in Hugging Face's layout: it lacks {error}."
        ) from error
    arrays = {name: array.astype(np.float32, copy=False) for name, array in arrays.items()}
    return Checkpoint(
        arrays, config["num_hidden_layers"], config["num_attention_heads"], config["layer_norm_eps"]
    )


def _rename(stored: Arrays, config: dict) -> Arrays:
    relative = config["model_type"] == "deberta-v2"
    arrays = {"words": stored["embeddings.word_embeddings.weight"]}
    for kind in ("weight", "bias"):
        arrays[f"input_norm.{kind}"] = stored[f"embeddings.LayerNorm.{kind}"]
        for layer in range(config["num_hidden_layers"]):
            prefix = f"encoder.layer.{layer}"
            arrays[f"{layer}.qkv.{kind}"] = np.concatenate(
                [
                    stored[f"{prefix}.attention.self.{part}{'_proj' * relative}.{kind}"]
                    for part in ("query", "key", "value")
                ]
            )
            arrays |= {
                f"{layer}.{ours}.{kind}": stored[f"{prefix}.{theirs}.{kind}"]
                for ours, theirs in _PARTS.items()
            }
    if not relative:
        first_segment = stored["embeddings.token_type_embeddings.weight"][0]
        return arrays | {"positions": stored["embeddings.position_embeddings.weight"] + first_segment}
    arrays["distances"] = _distance_table(stored, config)
    arrays["pooler.weight"], arrays["pooler.bias"] = (
        stored["pooler.dense.weight"],
        stored["pooler.dense.bias"],
    )
    # An NLI model's "entailment against the rest" is a good first guess at similarity.
    labels = [config["id2label"][str(row)].lower() for row in range(len(stored["classifier.weight"]))]
    sign = np.array([0.2 if label == "entailment" else -0.1 for label in labels])
    return arrays | {"output.weight": (sign @ stored["classifier.weight"])[None], "output.bias": np.zeros(1)}


def _distance_table(stored: Arrays, config: dict) -> np.ndarray:
    """DeBERTa's normalised position vector for each distance from -511 to 511. Far ones share log buckets."""
    table = stored["encoder.rel_embeddings.weight"]
    table = (table - table.mean(1, keepdims=True)) / np.sqrt(
        table.var(1, keepdims=True) + config["layer_norm_eps"]
    )
    table = table * stored["encoder.LayerNorm.weight"] + stored["encoder.LayerNorm.bias"]
    buckets, near = config["position_buckets"], config["position_buckets"] // 2
    distance = np.arange(1 - MAX_TOKENS, MAX_TOKENS)
    far = np.log(np.maximum(abs(distance), near) / near) / np.log(
        (config["max_position_embeddings"] - 1) / near
    )
    bucket = np.where(abs(distance) <= near, distance, np.sign(distance) * (np.ceil(far * (near - 1)) + near))
    return table[np.clip(bucket.astype(int) + buckets, 0, 2 * buckets - 1)]
