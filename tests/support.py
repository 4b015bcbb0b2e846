import os
import re
from pathlib import Path

import pytest

from stsbench.config.schema import Preprocess
from stsbench.features.base import Batch
from stsbench.features.registry import feature_class
from stsbench.text.sentence import Sentence

ROOT = Path(__file__).parents[1]
INPUTS = ROOT / "tests" / "inputs"
EXAMPLE = ROOT / "configs" / "example"
CLEAN = INPUTS / "clean.tsv"
PAIRS = [tuple(line.split("\t")) for line in CLEAN.read_text(encoding="utf-8").splitlines()]

_STOP_WORDS = {"a", "the", "is", "in", "on", "of", "by", "was", "not", "."}


def skip_outside_ci(reason):
    if os.environ.get("CI"):
        pytest.fail(f"{reason}, and CI may not skip")
    pytest.skip(reason)


def write(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(name)


def write_pairs(name, pairs):
    return write(name, "".join("\t".join(map(str, pair)) + "\n" for pair in pairs))


def numbered_pairs(count):
    return [
        (f"Train {n} leaves from platform {n % 7} today.", f"Bus {n % 13} leaves from stop {n} today.")
        for n in range(count)
    ]


def tagged(text):
    """A sentence from "dogs/NNS/dog bark/VBP": word, tag, then perhaps a lemma and an entity label."""
    tokens = [[*token.split("/"), "", "", ""] for token in text.split()]
    words = [token[0] for token in tokens]
    return Sentence(
        words=words,
        spaces=[True] * len(words),
        lemmas=[token[2] or token[0].lower() for token in tokens],
        tags=[token[1] or "NN" for token in tokens],
        heads=list(range(len(words))),
        relations=["ROOT"] * len(words),
        entities=[token[3] for token in tokens],
        content=[place for place, word in enumerate(words) if word.lower() not in _STOP_WORDS],
    )


def feature_values(name, first, second, **settings):
    """One feature's columns for a pair whose annotations are given, as `tagged` reads them."""
    batch = Batch(
        [(first, second)], Preprocess(), "tags", annotations={text: tagged(text) for text in (first, second)}
    )
    return feature_class(name)(**settings).values(batch)[0].tolist()


def documented(page, row, column):
    """The number in a docs table, by the text of its row's first cell and of its column's heading."""
    heading = []
    for line in (ROOT / "docs" / page).read_text(encoding="utf-8").splitlines():
        cells = [cell.strip(" `*") for cell in line.strip().strip("|").split("|")]
        if not line.startswith("|"):
            heading = []
        elif not heading:
            heading = cells
        elif cells[0] == row and column in heading:
            return float(re.match(r"[\d.]+", cells[heading.index(column)])[0])
    raise LookupError(f"{page} has no figure for {row}, {column}")
