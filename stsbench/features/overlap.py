"""Overlap of tokens and n-grams."""

from collections.abc import Sequence
from typing import Any, ClassVar

from pydantic import Field, PositiveInt

from stsbench.features.base import Batch, Feature, Matches, dice
from stsbench.features.word_models import relations_in
from stsbench.text.annotate import Depth
from stsbench.text.sentence import Sentence
from stsbench.text.words import is_punctuation


def ngrams(items: Sequence[Any], n: int) -> set[Any]:
    """The distinct runs of `n` items. Fewer items than that are one short run."""
    return {items[start : start + n] for start in range(max(1, len(items) - n + 1))}


def _lemmas(sentence: Sentence) -> tuple[str, ...]:
    return tuple(lemma for lemma in sentence.lemmas if not is_punctuation(lemma)) or tuple(sentence.lemmas)


class TokenCosine(Feature):
    """The task's baseline: the cosine of the sets of case-sensitive, space-separated tokens."""

    threaded = True

    def compute(self, batch: Batch) -> list[float]:
        sets = [(set(first.split()), set(second.split())) for first, second in batch.pairs]
        return [len(a & b) / (len(a) * len(b)) ** 0.5 for a, b in sets]

    def matches(self, batch: Batch) -> list[Matches]:
        return [same_words(first.split(), second.split()) for first, second in batch.pairs]


def same_words(first: list[str], second: list[str]) -> Matches:
    links = [(i, j) for i, word in enumerate(first) for j, other in enumerate(second) if word == other]
    return Matches(first, second, links, "identical tokens")


class WordNgrams(Feature):
    """The share of lemma n-grams that both sentences have, by Dice, for each n (DLS@CU)."""

    depth: ClassVar[Depth | None] = "tags"

    n: list[PositiveInt] = Field(default=[1, 2, 3], min_length=1)

    def columns(self) -> list[str]:
        return [str(n) for n in self.n]

    def compute(self, batch: Batch) -> list[list[float]]:
        return [[dice(ngrams(a, n), ngrams(b, n)) for n in self.n] for a, b in self._sequences(batch)]

    def _sequences(self, batch: Batch) -> Sequence[tuple[Sequence[Any], Sequence[Any]]]:
        return [(_lemmas(first), _lemmas(second)) for first, second in batch.sentences]


class CharNgrams(WordNgrams):
    """The share of lower-case character n-grams that both texts have, by Dice, for each n (DLS@CU)."""

    depth = None

    n: list[PositiveInt] = Field(default=[3, 4], min_length=1)

    def _sequences(self, batch: Batch) -> list[tuple[str, str]]:
        return [(first.lower(), second.lower()) for first, second in batch.pairs]


class OverlapAndBleu(Feature):
    """Unigram overlap with WordNet synonyms, bigram overlap, and BLEU (DTSim group 10)."""

    depth = "tags"

    def columns(self) -> list[str]:
        return ["unigram", "bigram", "bleu"]

    def sources(self) -> list[str]:
        return ["wordnet"]

    def compute(self, batch: Batch) -> list[list[float]]:
        from sacrebleu import BLEU

        bleu = BLEU(tokenize="none", effective_order=True)
        rows = []
        for (a, b), known in zip(batch.sentences, batch.shared(relations_in), strict=True):
            same = known.synonyms[a.meaningful][:, b.meaningful]
            unigram = (same.any(1).sum() + same.any(0).sum()) / sum(same.shape)
            left, right = _lemmas(a), _lemmas(b)
            # Neither sentence is the reference, so BLEU is the mean of both directions.
            both = sum(
                bleu.sentence_score(" ".join(x), [" ".join(y)]).score
                for x, y in ((left, right), (right, left))
            )
            rows.append([unigram, dice(ngrams(left, 2), ngrams(right, 2)), both / 200])
        return rows
