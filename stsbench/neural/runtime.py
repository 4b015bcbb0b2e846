"""Run an encoder on onnxruntime. Its graph is built on first use, and cached."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save
from tokenizers import Tokenizer

from stsbench import progress
from stsbench.config.schema import Device
from stsbench.errors import UserError
from stsbench.folders import cache_folder
from stsbench.neural.checkpoint import Arrays, load_checkpoint, model_folder
from stsbench.resources.sources import source_digest
from stsbench.storage import cached_folder, digest, file_digest

_VERSION = 1
# On a CPU, a batch's activations should stay in the core's own cache.
_BATCH_TOKENS = {"cpu": 256, "cuda": 16384}


class Encoder:
    def __init__(self, base: str, model_type: str, weights: Path | None, device: Device) -> None:
        int8 = device == "cpu"
        key = digest(_VERSION, source_digest(base), weights and file_digest(weights), int8)
        providers = providers_for(device)
        folder = cached_folder(
            cache_folder() / "encoders" / key, lambda new: _prepare(base, model_type, weights, int8, new)
        )
        self.tokenizer = load_tokenizer(folder)
        self.head = load_file(folder / "head.safetensors")
        self._words = np.load(folder / "words.npy", mmap_mode="r").view(np.ndarray)
        self._session = _session(folder / "graph.onnx", providers)
        self._batch_tokens = _BATCH_TOKENS[device]

    def run(self, sequences: Sequence[Sequence[int]]) -> Iterator[tuple[list[int], list[np.ndarray]]]:
        """Encode in batches of one length. Yields each batch's places in `sequences`, and its outputs."""
        by_length = defaultdict(list)
        for place, ids in enumerate(sequences):
            by_length[len(ids)].append(place)
        for length, places in by_length.items():
            size = max(1, self._batch_tokens // length)
            for start in range(0, len(places), size):
                batch = places[start : start + size]
                words = self._words[np.array([sequences[place] for place in batch])]
                yield batch, self._session.run(None, {"words": words})


def load_tokenizer(folder: Path) -> Tokenizer:
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")  # --jobs decides how many cores work
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text
    return tokenizer


def read_weights(path: Path) -> Arrays:
    try:
        return load_file(path)
    except (SafetensorError, FileNotFoundError) as error:
        raise UserError(f"{path} does not hold an encoder's weights: {error}") from error


@cache
def providers_for(device: Device) -> list[str]:
    import onnxruntime

    if device == "cpu":
        return ["CPUExecutionProvider"]
    if "CUDAExecutionProvider" not in onnxruntime.get_available_providers():
        raise UserError(
            "--device cuda needs onnxruntime's CUDA provider, and this installation has none. "
            "On a machine with "
            "an NVIDIA GPU, run: pip uninstall -y onnxruntime && pip install 'onnxruntime-gpu[cuda,cudnn]'"
        )
    onnxruntime.preload_dlls()
    return ["CUDAExecutionProvider"]


def _session(graph: Path, providers: list[str]) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # A whole batch for each core is quicker than every core on one small product.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # it is built fused
    options.enable_mem_pattern = False  # shapes change with every batch
    options.log_severity_level = 3
    # TF32 would make a score depend on its batch.
    settings = [{"use_tf32": "0"} if name.startswith("CUDA") else {} for name in providers]
    session = onnxruntime.InferenceSession(graph, options, providers, settings)
    if providers[0] not in session.get_providers():  # onnxruntime falls back to the CPU by itself
        raise UserError(
            "onnxruntime could not start its CUDA provider. "
            "Check the driver with nvidia-smi, or use --device cpu."
        )
    return session


def _prepare(base: str, model_type: str, weights: Path | None, int8: bool, folder: Path) -> None:
    from stsbench.neural.graph import build_graph

    checkpoint = load_checkpoint(base, model_type)
    with progress.track("Preparing the encoder"):
        checkpoint = checkpoint.tuned(read_weights(weights) if weights else {})
        (folder / "graph.onnx").write_bytes(build_graph(checkpoint, int8).SerializeToString())
        np.save(folder / "words.npy", checkpoint.arrays["words"].astype(np.float16))
        head = {name: array for name, array in checkpoint.arrays.items() if name.startswith("head.")}
        (folder / "head.safetensors").write_bytes(save(head))
        (folder / "tokenizer.json").write_bytes((model_folder(base) / "tokenizer.json").read_bytes())
