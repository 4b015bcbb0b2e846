"""A CRF chunker over words and tags, trained on CoNLL-2000 when it is first needed."""

import logging
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from stsbench import progress
from stsbench.folders import cache_folder
from stsbench.resources.fetching import fetch
from stsbench.resources.sources import source_digest
from stsbench.storage import cached_folder, digest
from stsbench.text import annotate
from stsbench.text.sentence import Sentence
from stsbench.text.words import is_punctuation

log = logging.getLogger(__name__)

Chunk = list[int]

SOURCES = ("conll2000",)
_VERSION = 1
_TRAINING = {"c1": 0.05, "c2": 0.1, "max_iterations": 60, "feature.minfreq": 2}
_CONLL_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}"}


def chunk(sentence: Sentence) -> list[Chunk]:
    """The sentence's chunks, in the interpretable-STS convention."""
    return merge_phrases(sentence, phrases(conll_labels(sentence)))


def conll_labels(sentence: Sentence) -> list[str]:
    return tagger().tag(_features(sentence))


def phrases(labels: Sequence[str]) -> list[tuple[str, Chunk]]:
    """Each phrase's type and tokens, from labels such as B-NP. A token outside any is a phrase of type ""."""
    found: list[tuple[str, Chunk]] = []
    for token, label in enumerate(labels):
        if label.startswith("I-") and found and found[-1][0] == label[2:]:
            found[-1][1].append(token)
        else:
            found.append((label[2:], [token]))
    return found


def merge_phrases(sentence: Sentence, found: Sequence[tuple[str, Chunk]]) -> list[Chunk]:
    """From CoNLL's phrases to iSTS chunks.

    A preposition joins the noun phrase after it, a possessive joins its owner, and a particle its verb.
    """
    chunks: list[Chunk] = []
    previous = ""
    for kind, tokens in found:
        joins = (
            (previous == "PP" and kind in ("NP", "PP"))
            or (previous == "NP" and sentence.tags[tokens[0]] == "POS")
            or (previous == "VP" and kind == "PRT")
        )
        if joins and not is_punctuation(sentence.words[tokens[0]]):
            chunks[-1] += tokens
        else:
            chunks.append(list(tokens))
        previous = kind
    return chunks


def read_conll(split: str) -> tuple[list[Sentence], list[list[str]]]:
    """CoNLL-2000's sentences with their gold labels. The tags are spaCy's, as they are when scoring."""
    blocks = (fetch("conll2000") / f"{split}.txt").read_text(encoding="utf-8").strip().split("\n\n")
    rows = [[line.split() for line in block.split("\n")] for block in blocks]
    words = [[_CONLL_BRACKETS.get(word, word) for word, _, _ in row] for row in rows]
    return annotate.annotate(words, "tags"), [[label for _, _, label in row] for row in rows]


@cache
def tagger() -> Any:
    import pycrfsuite

    key = digest(_VERSION, _TRAINING, [source_digest(source) for source in (*SOURCES, annotate.PIPELINE)])
    model = pycrfsuite.Tagger()
    model.open(str(cached_folder(cache_folder() / "chunker" / key, _train) / "model.crfsuite"))
    return model


def _train(folder: Path) -> None:
    import pycrfsuite

    log.info("Training the chunker on CoNLL-2000. This happens once.")
    with progress.track("Training the chunker"):
        trainer = pycrfsuite.Trainer("lbfgs", _TRAINING, verbose=False)
        for sentence, labels in zip(*read_conll("train"), strict=True):
            trainer.append(_features(sentence), labels)
        trainer.train(str(folder / "model.crfsuite"))


def _features(sentence: Sentence) -> list[list[str]]:
    w = ["<", "<", *sentence.lowered, ">", ">"]
    t = ["<", "<", *sentence.tags, ">", ">"]
    return [
        [
            *(f"w{offset}={w[i + offset]}" for offset in (-2, -1, 0, 1, 2)),
            *(f"t{offset}={t[i + offset]}" for offset in (-2, -1, 0, 1, 2)),
            *(f"tt{offset}={t[i + offset]}|{t[i + offset + 1]}" for offset in (-2, -1, 0, 1)),
            *(
                f"ttt{offset}={t[i + offset]}|{t[i + offset + 1]}|{t[i + offset + 2]}"
                for offset in (-2, -1, 0)
            ),
            *(f"ww{offset}={w[i + offset]}|{w[i + offset + 1]}" for offset in (-1, 0)),
            f"tw={t[i - 1]}|{w[i]}",
            f"wt={w[i]}|{t[i + 1]}",
            f"end={w[i][-3:]}",
        ]
        for i in range(2, len(w) - 2)
    ]
