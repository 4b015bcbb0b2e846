"""The peers' side of the speed benchmark. It runs in their own environment.

peers.py prepare FOLDER SAMPLE    export each set-up, find its best batch size, and list those that work
peers.py score FOLDER NAME FILE   print a cosine for each pair
"""

import json
import sys
import time
from pathlib import Path

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
AS_IT_COMES = "sentence-transformers"
BATCH_SIZES = (16, 32, 64, 128, 256)


def load(folder, name):
    """A function from sentences and a batch size to unit vectors."""
    if name == "fastembed":
        import numpy as np
        from fastembed import TextEmbedding

        embedder = TextEmbedding(MODEL, cache_dir=str(folder / name))
        return lambda texts, size: np.array(list(embedder.embed(texts, batch_size=size)))
    from sentence_transformers import SentenceTransformer

    options = {
        AS_IT_COMES: {},
        "onnx-int8": {"backend": "onnx", "model_kwargs": {"file_name": "onnx/model_int8.onnx"}},
        "openvino-int8": {
            "backend": "openvino",
            "model_kwargs": {"file_name": "openvino/openvino_model.xml"},
        },
    }
    model = SentenceTransformer(str(folder / name), device="cpu", **options[name])
    return lambda texts, size: model.encode(texts, batch_size=size, normalize_embeddings=True)


def export(folder, sentences):
    """Local copies, so that no timed process waits for the network."""
    import torch
    from datasets import Dataset
    from optimum.intel import OVConfig, OVQuantizationConfig, OVQuantizer
    from sentence_transformers import SentenceTransformer, export_dynamic_quantized_onnx_model

    SentenceTransformer(MODEL).save(str(folder / AS_IT_COMES))

    model = SentenceTransformer(str(folder / AS_IT_COMES), backend="onnx")
    model.save(str(folder / "onnx-int8"))
    has = torch.cpu.get_capabilities().get
    target = (
        "avx512_vnni"
        if has("avx512_vnni")
        else "avx512"
        if has("avx512_f")
        else "avx2"
        if has("avx2")
        else "arm64"
    )
    export_dynamic_quantized_onnx_model(model, target, str(folder / "onnx-int8"), file_suffix="int8")

    # The documented helper does the same, but can calibrate only on a dataset from the Hub.
    model = SentenceTransformer(str(folder / AS_IT_COMES), backend="openvino")
    model.save(str(folder / "openvino-int8"))
    calibration = Dataset.from_dict(dict(model.tokenizer(sentences[:300], padding=True)))
    config = OVConfig(quantization_config=OVQuantizationConfig())
    OVQuantizer.from_pretrained(model[0].auto_model).quantize(
        calibration, folder / "openvino-int8" / "openvino", ov_config=config
    )


def prepare(folder, sample):
    sentences = read(sample)
    export(folder, sentences)
    sizes = {AS_IT_COMES: 32}
    for name in ("onnx-int8", "openvino-int8", "fastembed"):
        try:
            encode = load(folder, name)
        except ValueError as error:  # how fastembed reports a model that it cannot fetch
            if name != "fastembed":
                raise
            print(f"Leaving out {name}: {error}", file=sys.stderr)
            continue
        encode(sentences[:256], 32)
        seconds = {}
        for size in BATCH_SIZES:
            start = time.perf_counter()
            encode(sentences, size)
            seconds[size] = time.perf_counter() - start
        sizes[name] = min(seconds, key=seconds.get)
    (folder / "batch-sizes.json").write_text(json.dumps(sizes))


def score(folder, name, path):
    vectors = load(folder, name)(read(path), json.loads((folder / "batch-sizes.json").read_text())[name])
    print("\n".join(f"{cosine:.4f}" for cosine in (vectors[::2] * vectors[1::2]).sum(1)))


def read(path):
    return [
        text
        for line in Path(path).read_text(encoding="utf-8").split("\n")
        if line
        for text in line.split("\t")
    ]


if __name__ == "__main__":
    {"prepare": prepare, "score": score}[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])
