"""Annotate sentences with spaCy."""

from collections.abc import Sequence
from functools import cache
from typing import Any, Literal

from stsbench.resources.fetching import fetch
from stsbench.text.sentence import Sentence
from stsbench.text.words import is_content

PIPELINE = "en_core_web_sm"
SOURCES = (PIPELINE, "stopwords")
VERSION = 2

# Each depth adds to the one before it, and never changes what that one gave.
Depth = Literal["tags", "entities", "dependencies"]
DEPTHS: tuple[Depth, ...] = ("tags", "entities", "dependencies")
_COMPONENTS = {
    "tags": ("tok2vec", "tagger"),
    "entities": ("ner",),
    "dependencies": ("parser",),
}
_BATCH = 64
_ATTRIBUTES: list[int | str] = ["ORTH", "NORM", "TAG", "SPACY", "HEAD", "DEP", "ENT_IOB", "ENT_TYPE"]
_BEGINS = 3  # spaCy's code for an entity's first token
_KEPT_WORDS = 50_000

_Key = tuple[int, ...]  # the hashes of a word, its normal form and its tag
_Word = tuple[str, str, str, bool]  # text, lemma, tag, and whether it is a content word
_known_words: dict[_Key, _Word] = {}


def annotate(texts: Sequence[str | list[str]], depth: Depth = "dependencies") -> list[Sentence]:
    """Annotate each text, or each list of tokens. Only the components that `depth` needs are run."""
    from spacy.tokens import Doc

    if len(_known_words) > _KEPT_WORDS:  # spaCy's vocabulary, too, keeps every word that it meets
        _known_words.clear()
        _pipeline.cache_clear()
    nlp = _pipeline()
    docs = (nlp.make_doc(text) if isinstance(text, str) else Doc(nlp.vocab, words=text) for text in texts)
    for level in DEPTHS[: DEPTHS.index(depth) + 1]:
        for name in _COMPONENTS[level]:
            docs = nlp.get_pipe(name).pipe(docs, batch_size=_BATCH)
    tables = [doc.to_array(_ATTRIBUTES).T.tolist() for doc in docs]
    keys = [list(zip(*table[:3], strict=True)) for table in tables]
    words = _words({key for sentence in keys for key in sentence})
    return [
        _sentence([words[key] for key in own], *table[3:]) for own, table in zip(keys, tables, strict=True)
    ]


@cache
def _pipeline() -> Any:
    import spacy
    from spacy.util import compile_infix_regex
    from thinc.api import NumpyOps, set_current_ops

    set_current_ops(NumpyOps(use_blis=False))  # numpy's own BLAS is quicker
    nlp: Any = spacy.load(fetch(PIPELINE), exclude=["senter"])
    # Both papers used CoreNLP, which keeps a hyphenated word whole, and both have rules for such words.
    infixes = [pattern for pattern in nlp.Defaults.infixes or () if "-|–|—" not in pattern]
    nlp.tokenizer.infix_finditer = compile_infix_regex([*infixes, r"--+|[–—]"]).finditer
    return nlp


def _words(keys: set[_Key]) -> dict[_Key, _Word]:
    """A lemma follows from the word and its tag. So spaCy's slow rules for it run once for each."""
    from spacy.tokens import Doc

    nlp = _pipeline()
    if new := list(keys - _known_words.keys()):
        # A full stop after each keeps the few rules for two words, such as "gon na", from joining strangers.
        doc = Doc(nlp.vocab, words=[word for text, _, _ in new for word in (nlp.vocab.strings[text], ".")])
        tokens = list(doc)[::2]
        for stop in list(doc)[1::2]:
            stop.tag_ = "."
        for token, (_, norm, tag) in zip(tokens, new, strict=True):
            token.norm_, token.tag = nlp.vocab.strings[norm], tag
        nlp.get_pipe("lemmatizer")(nlp.get_pipe("attribute_ruler")(doc))
        for key, token in zip(new, tokens, strict=True):
            _known_words[key] = (token.text, token.lemma_.lower(), token.tag_, is_content(token.text))
    return {key: _known_words[key] for key in keys}


def _sentence(
    words: list[_Word],
    spaces: list[int],
    heads: list[int],
    relations: list[int],
    places: list[int],
    entities: list[int],
) -> Sentence:
    return Sentence(
        words=[word[0] for word in words],
        spaces=list(map(bool, spaces)),
        lemmas=[word[1] for word in words],
        tags=[word[2] for word in words],
        heads=[(token + offset) % 2**64 for token, offset in enumerate(heads)],  # offsets come unsigned
        relations=list(map(_label, relations)),
        entities=[
            f"{'B' if place == _BEGINS else 'I'}-{_label(kind)}" if kind else ""
            for place, kind in zip(places, entities, strict=True)
        ],
        content=[token for token, word in enumerate(words) if word[3]],
    )


@cache
def _label(code: int) -> str:
    return _pipeline().vocab.strings[code]
