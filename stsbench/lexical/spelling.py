"""Stems, and which words are correctly spelled."""

from collections.abc import Callable
from functools import cache

from stsbench.resources.fetching import fetch


@cache
def stemmer() -> Callable[[str], str]:
    from nltk.stem.snowball import EnglishStemmer

    return EnglishStemmer().stem


@cache
def dictionary() -> frozenset[str]:
    return frozenset((fetch("words") / "en").read_text(encoding="utf-8").lower().split())
