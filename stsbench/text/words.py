"""Small facts about single words."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from stsbench.resources.fetching import fetch

_CLITICS = {"'s", "'m", "'re", "'ve", "'d", "'ll", "n't", "ca", "wo"}
_BRACKETS = {"-lrb-", "-rrb-"}
_DIGITS = re.compile(r"\d[\d,]*(\.\d+)?|\.\d+")
NUMBER_WORDS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"),
)
_VALUES = {word: float(value) for value, word in enumerate(NUMBER_WORDS)} | {
    word: 10.0 * tens
    for tens, word in enumerate(("thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"), 3)
}


@cache
def stop_words() -> frozenset[str]:
    """NLTK's list, with the forms that contractions are tokenised into."""
    return frozenset((fetch("stopwords") / "english").read_text(encoding="utf-8").split()) | _CLITICS


@lru_cache(maxsize=1 << 16)
def is_punctuation(word: str) -> bool:
    return word.lower() in _BRACKETS or not any(character.isalnum() for character in word)


def is_content(word: str) -> bool:
    return word.lower() not in stop_words() and not is_punctuation(word)


def number(word: str) -> float | None:
    """The value of "1,200.5" or "seven"; None for any other word."""
    return float(word.replace(",", "")) if _DIGITS.fullmatch(word) else _VALUES.get(word.lower())


def is_acronym(word: str, expansion: Sequence[str]) -> bool:
    """Whether `word` ("U.N.") spells the initials of `expansion`, with or without its stop words."""
    letters = word.replace(".", "")
    if len(letters) < 2 or not letters.isupper():
        return False
    spellings = (expansion, [part for part in expansion if is_content(part)])
    return any(letters == "".join(part[0] for part in parts).upper() for parts in spellings)
