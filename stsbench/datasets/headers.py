"""The column names that pair files usually have."""

import re
from collections.abc import Sequence

_STEMS = (
    "sentence",
    "sent",
    "s",
    "text",
    "question",
    "q",
    "phrase",
    "string",
    "answer",
    "utterance",
    "input",
    "doc",
    "document",
)
_SENTENCE_NAMES = [
    *(
        (f"{stem}{first}", f"{stem}{second}")
        for stem in _STEMS
        for first, second in (("1", "2"), ("a", "b"), ("one", "two"))
    ),
    *((f"first{stem}", f"second{stem}") for stem in ("sentence", "text", "question")),
    ("premise", "hypothesis"),
    ("reference", "hypothesis"),
    ("reference", "candidate"),
    ("reference", "prediction"),
    ("source", "target"),
    ("text", "textpair"),
    ("query", "document"),
    ("query", "passage"),
    ("sentence", "paraphrase"),
    ("original", "paraphrase"),
    ("src", "tgt"),
    ("ref", "hyp"),
]
# Clearer names come first: beside "gold", a "score" is some system's.
_LABEL_NAMES = [
    {"gold", "goldscore", "goldlabel", "gs", "humanscore"},
    {"similarity", "similarityscore", "relatedness", "relatednessscore", "sim", "rating"},
    {"label", "labels", "score"},
]


def plain(name: str) -> str:
    """ "Sentence 1" and "sentence_1" are one name."""
    return re.sub(r"[\s_.\-\ufeff]", "", name).casefold()


def sentence_columns(cells: Sequence[str]) -> list[tuple[int, int]]:
    """Each way to take two of these cells as the names of the sentence columns."""
    names = [plain(cell) for cell in cells]
    for first, second in _SENTENCE_NAMES:
        if first in names and second in names:
            return [
                (i, j) for i, a in enumerate(names) if a == first for j, b in enumerate(names) if b == second
            ]
    return []


def label_columns(cells: Sequence[str]) -> list[int]:
    found = ([column for column, cell in enumerate(cells) if plain(cell) in names] for names in _LABEL_NAMES)
    return next(filter(None, found), [])
