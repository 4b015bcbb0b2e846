"""Random, tiny stand-ins for the two base models, written by Hugging Face's own library."""

import re

import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import BertConfig, BertModel, DebertaV2Config, DebertaV2ForSequenceClassification

from support import EXAMPLE


def write_tiny_models(folder):
    """Returns each feature's `base` setting."""
    words = sorted(set(re.findall(r"\w+|\S", (EXAMPLE / "train.tsv").read_text().lower())))
    vocabulary = {word: number for number, word in enumerate(["[PAD]", "[CLS]", "[SEP]", "[UNK]", *words])}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = (
        normalizers.BertNormalizer(),
        pre_tokenizers.BertPreTokenizer(),
    )
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    shape = {
        "vocab_size": len(vocabulary),
        "hidden_size": 16,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "intermediate_size": 32,
        "initializer_range": 0.3,
    }
    deberta = DebertaV2Config(
        **shape,
        pooler_hidden_size=16,
        relative_attention=True,
        position_biased_input=False,
        position_buckets=16,
        norm_rel_ebd="layer_norm",
        share_att_key=True,
        pos_att_type=["p2c", "c2p"],
        id2label={0: "contradiction", 1: "entailment", 2: "neutral"},
    )
    torch.manual_seed(0)
    bases = {
        "bi_encoder": BertModel(BertConfig(**shape)),
        "cross_encoder": DebertaV2ForSequenceClassification(deberta),
    }
    for name, model in bases.items():
        model.save_pretrained(folder / name)
        tokenizer.save(str(folder / name / "tokenizer.json"))
    return {name: str(folder / name / "model.safetensors") for name in bases}
