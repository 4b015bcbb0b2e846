"""Annotate sentences with spaCy."""

from collections.abc import Sequence
from functools import cache
from typing import Any, Literal

from stsbench.resources.fetching import fetch
from stsbench.text.sentence import Sentence
from stsbench.text.words import is_content

PIPELINE = "en_core_web_sm"
SOURCES = (PIPELINE, "stopwords")
VERSION = 1

# Each depth adds to the one before it, and never changes what that one gave.
Depth = Literal["tags", "entities", "dependencies"]
DEPTHS: tuple[Depth, ...] = ("tags", "entities", "dependencies")
_COMPONENTS = {
    "tags": ("tok2vec", "tagger", "attribute_ruler", "lemmatizer"),
    "entities": ("ner",),
    "dependencies": ("parser",),
}
_BATCH = 64


def annotate(texts: Sequence[str | list[str]], depth: Depth = "dependencies") -> list[Sentence]:
    """Annotate each text, or each list of tokens. Only the components that `depth` needs are run."""
    from spacy.tokens import Doc

    nlp = _pipeline()
    docs = (nlp.make_doc(text) if isinstance(text, str) else Doc(nlp.vocab, words=text) for text in texts)
    for level in DEPTHS[: DEPTHS.index(depth) + 1]:
        for name in _COMPONENTS[level]:
            docs = nlp.get_pipe(name).pipe(docs, batch_size=_BATCH)
    return [_sentence(doc) for doc in docs]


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


def _sentence(doc: Any) -> Sentence:
    tokens = list(doc)
    words = [token.text for token in tokens]
    return Sentence(
        words=words,
        spaces=[bool(token.whitespace_) for token in tokens],
        lemmas=[token.lemma_.lower() for token in tokens],
        tags=[token.tag_ for token in tokens],
        heads=[token.head.i for token in tokens],
        relations=[token.dep_ for token in tokens],
        entities=[f"{token.ent_iob_}-{token.ent_type_}" if token.ent_type else "" for token in tokens],
        content=[token for token, word in enumerate(words) if is_content(word)],
    )
