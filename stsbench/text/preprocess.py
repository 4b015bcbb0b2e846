"""DTSim's rewriting of a sentence (section 2): the normalising map, then the hyphen rules."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

import yaml

from stsbench.config.schema import Preprocess
from stsbench.text.sentence import Sentence

KEPT_PREFIXES = ("co-", "pre-", "meta-", "multi-", "re-", "pro-", "al-", "anti-", "ex-", "non-")
_INNER_HYPHEN = re.compile(r"(?<=\w)-(?=\w)")


def preprocess(
    texts: Iterable[str], settings: Preprocess, annotate: Callable[[Sequence[str]], list[Sentence]]
) -> dict[str, Sentence]:
    """Rewrite and annotate each distinct text."""
    distinct = list(dict.fromkeys(texts))
    sentences = dict(zip(distinct, annotate(replace_words(distinct, word_map(settings))), strict=True))
    if settings.split_hyphens:
        # A composite verb is known by its tag, so a sentence that loses a hyphen is annotated again.
        changed = {text: new for text, sentence in sentences.items() if (new := split_hyphens(sentence))}
        sentences.update(zip(changed, annotate(list(changed.values())), strict=True))
    return sentences


def word_map(settings: Preprocess) -> dict[str, str]:
    extra = {word.lower(): normal for word, normal in settings.extra_words.items()}
    return (_bundled_map() if settings.normalise_words else {}) | extra


def replace_words(texts: list[str], normal: dict[str, str]) -> list[str]:
    if not normal:
        return texts
    # A word may follow a digit, as in "5km". A symbol may stand anywhere.
    spellings = sorted(normal, key=len, reverse=True)
    choices = [
        rf"(?<![^\W\d])({re.escape(word)})(?!\w)" if word[0].isalnum() else f"({re.escape(word)})"
        for word in spellings
    ]
    pattern = re.compile("|".join(choices), re.IGNORECASE)

    def replacement(match: re.Match[str]) -> str:
        return f" {normal[spellings[(match.lastindex or 1) - 1]]} "

    return [" ".join(pattern.sub(replacement, text).split()) or text for text in texts]


def split_hyphens(sentence: Sentence) -> str | None:
    """The text with its hyphens as spaces, except in verbs and after kept prefixes. None if unchanged."""
    words = [
        word if kind == "verb" or word.lower().startswith(KEPT_PREFIXES) else _INNER_HYPHEN.sub(" ", word)
        for word, kind in zip(sentence.words, sentence.classes, strict=True)
    ]
    if words == sentence.words:
        return None
    return "".join(word + " " * space for word, space in zip(words, sentence.spaces, strict=True))


@cache
def _bundled_map() -> dict[str, str]:
    return yaml.safe_load(Path(__file__).with_name("normal_words.yaml").read_bytes())
