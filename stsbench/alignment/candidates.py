"""The word pairs that DLS@CU's aligner may link, and how alike each pair is."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from stsbench.lexical.ppdb import paraphrases
from stsbench.lexical.spelling import dictionary, stemmer
from stsbench.text.sentence import Sentence
from stsbench.text.words import is_content, is_punctuation, number

Link = tuple[int, int]

PARAPHRASE = 0.9
_VARIANTS = {"an": "a", "``": '"', "''": '"'}


class _Entry(NamedTuple):
    forms: frozenset[str]  # words that share one are the same word
    spellings: tuple[str, ...]
    paraphrases: frozenset[str]
    value: float | None
    content: bool
    correct: bool
    misspelled: bool


class Lexicon:
    def __init__(self, ppdb: str, misspellings: bool) -> None:
        self._ppdb = paraphrases(ppdb)
        self._dictionary = dictionary() if misspellings else None
        self._stem = stemmer()
        self._entry = lru_cache(maxsize=1 << 15)(self._look_up)

    def similarities(self, first: Sentence, second: Sentence) -> dict[Link, float]:
        """1 for the same word, lemma or stem, or a misspelling; 0.9 for a PPDB pair. No other pair."""
        left, right = (list(map(self._entry, s.lowered, s.lemmas)) for s in (first, second))
        by_form, by_spelling = defaultdict(list), defaultdict(list)
        for j, entry in enumerate(right):
            for form in entry.forms:
                by_form[form].append(j)
            for spelling in entry.spellings:
                by_spelling[spelling].append(j)
        found = {}
        for i, entry in enumerate(left):
            for index, keys, similarity in (
                (by_spelling, entry.paraphrases, PARAPHRASE),
                (by_form, entry.forms, 1.0),
            ):
                for key in keys.intersection(index):
                    for j in index[key]:
                        other = right[j]
                        same_number = entry.value == other.value or None in (entry.value, other.value)
                        if entry.content == other.content and same_number:
                            found[i, j] = similarity
        found.update(dict.fromkeys(_misspellings(left, right), 1.0))
        found.update(((i, j), 1.0) for j, i in _misspellings(right, left))
        return dict(sorted(found.items()))  # set order varies between processes

    def _look_up(self, word: str, lemma: str) -> _Entry:
        value, content = number(word), is_content(word)
        if is_punctuation(word):
            return _Entry(frozenset([_VARIANTS.get(word, word)]), (), frozenset(), None, False, False, False)
        forms = (
            {word, lemma, self._stem(word), _VARIANTS.get(word, word)}
            if value is None
            else {word, f"#{value}"}
        )
        similar = frozenset(self._ppdb.of(word).keys() | self._ppdb.of(lemma).keys())
        checked = self._dictionary is not None and content and word.isalpha()
        known = self._dictionary is not None and not self._dictionary.isdisjoint((word, lemma))
        return _Entry(
            frozenset(forms),
            (word, lemma),
            similar,
            value,
            content,
            checked and known and len(word) > 2,
            checked and not known,
        )


def _misspellings(wrong: list[_Entry], right: list[_Entry]) -> list[Link]:
    """A misspelled word matches a correctly spelled one, of more than two letters, that is one edit away."""
    return [
        (i, j)
        for i, entry in enumerate(wrong)
        if entry.misspelled
        for j, other in enumerate(right)
        if other.correct and Levenshtein.distance(entry.spellings[0], other.spellings[0], score_cutoff=1) == 1
    ]


@lru_cache(maxsize=2)
def lexicon(ppdb: str, misspellings: bool) -> Lexicon:
    return Lexicon(ppdb, misspellings)
