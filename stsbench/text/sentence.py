"""An annotated sentence: plain lists, with an entry for each token."""

from dataclasses import dataclass
from functools import cached_property

_WORD_CLASSES = {"NN": "noun", "VB": "verb", "JJ": "adjective", "RB": "adverb"}


@dataclass(frozen=True)
class Sentence:
    words: list[str]
    spaces: list[bool]  # whether a space follows
    lemmas: list[str]  # in lower case
    tags: list[str]  # Penn Treebank
    heads: list[int]  # a root is its own head
    relations: list[str]
    entities: list[str]  # "B-PERSON", "I-PERSON" or ""
    content: list[int]  # the tokens that are neither stop words nor punctuation

    @cached_property
    def lowered(self) -> list[str]:
        return [word.lower() for word in self.words]

    @cached_property
    def classes(self) -> list[str]:
        """Each token's word class: noun, verb, adjective, adverb or other."""
        return [_WORD_CLASSES.get(tag[:2], "other") for tag in self.tags]

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.words]
        for token, head in enumerate(self.heads):
            if head != token:
                children[head].append(token)
        return children

    @cached_property
    def names(self) -> list[list[int]]:
        """The tokens of each named person, place, organisation or thing. Dates and amounts are not names."""
        names: list[list[int]] = []
        for token, entity in enumerate(self.entities):
            if entity and entity[2:] not in AMOUNTS:
                if entity[0] == "B":
                    names.append([])
                names[-1].append(token)
        return names

    @property
    def meaningful(self) -> list[int]:
        """The content words, or every token in a sentence that has none."""
        return self.content or list(range(len(self.words)))


AMOUNTS = frozenset({"DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL"})
