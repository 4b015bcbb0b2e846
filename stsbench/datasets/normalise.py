"""The one spelling of a text that every scorer sees."""

import re
import unicodedata

Pair = tuple[str, str]

MAX_CHARACTERS = 50_000

_PLAIN = str.maketrans(
    {
        **dict.fromkeys("‘’‚‛′ʼ", "'"),
        **dict.fromkeys("“”„‟«»", '"'),
        **dict.fromkeys("‐‑−", "-"),
        **dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff"),  # invisible
    }
)
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_WORD = re.compile(r"\w+")


def normalise(text: str) -> str:
    """Fold Unicode forms, curly quotes and odd spaces. An empty result means that there is no text."""
    if not text.isascii():
        text = _SURROGATE.sub("\ufffd", text)
        text = unicodedata.normalize("NFKC", unicodedata.normalize("NFKD", text).translate(_PLAIN))
    return " ".join(_CONTROL.sub(" ", text).split())


def too_long(pair: Pair) -> str:
    return (
        f"a text has {max(map(len, pair)):,} characters, and the limit is {MAX_CHARACTERS:,}. "
        "Split or shorten it."
    )


def sentence_key(text: str) -> str:
    """What two copies of a normalised sentence share, whatever their case and punctuation."""
    text = text.casefold()
    return "".join(_WORD.findall(text)) or text
