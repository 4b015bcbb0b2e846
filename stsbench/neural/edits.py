"""Small edits of a sentence, for a teacher model to score. Some keep the meaning and some turn it.

No edit carries a label, so one that misfires costs only a less useful example.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence

from stsbench.lexical.ppdb import paraphrases
from stsbench.lexical.wordnet import wordnet
from stsbench.text.sentence import Sentence
from stsbench.text.words import NUMBER_WORDS, number

Changes = dict[int, str]  # new text by token; "" deletes

SOURCES = ("wordnet", "ppdb")
_OBJECT_FORMS = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
_SWAPPED_CASE = _OBJECT_FORMS | {after: before for before, after in _OBJECT_FORMS.items()}
_AUXILIARIES = {"VBZ": "does", "VBP": "do", "VBD": "did"}
_RIVALS = [
    group.split()
    for group in (
        "all some no few most many",
        "always never sometimes rarely often",
        "before after during",
        "with without",
        "above below near",
        "to from",
        "for against",
        "more less fewer",
        "can must should may",
        "inside outside",
        "up down",
        "on off",
        "everyone nobody someone",
        "everything nothing something",
        "and or",
        "over under",
        "monday tuesday wednesday thursday friday saturday sunday",
        "today tomorrow yesterday",
    )
]


class Editor:
    """Edits that draw their replacement words, and inflected forms, from a corpus."""

    def __init__(self, corpus: Sequence[Sentence], seed: int) -> None:
        self.random = random.Random(seed)
        self._forms: dict[tuple[str, str], str] = {}
        self._by_kind: dict[str, list[str]] = defaultdict(list)
        for sentence in corpus:
            for token in sentence.content:
                self._forms[sentence.lemmas[token], sentence.tags[token]] = sentence.lowered[token]
                self._by_kind[_kind(sentence, token)].append(sentence.words[token])
        self.keeping = [
            self.synonym,
            self.synonym,
            self.paraphrase,
            self.passive,
            self.front,
            self.respell_number,
            self.double_negate,
        ]
        self.turning = [
            self.negate,
            self.antonym,
            self.change_number,
            self.swap_roles,
            self.rival,
            self.substitute,
            self.drop,
        ]

    def edit(self, sentence: Sentence, edits: Sequence[Callable[[Sentence], Changes]], count: int = 1) -> str:
        """The text after up to `count` of `edits`, drawn at random, that touch different words."""
        changes: Changes = {}
        for edit in self.random.sample(list(edits), len(edits)):
            if count and (more := edit(sentence)) and changes.keys().isdisjoint(more):
                changes |= more
                count -= 1
        text = " ".join(span(sentence, range(len(sentence.words)), changes).split())
        return text[:1].upper() + text[1:] if sentence.words[0][0].isupper() else text

    def negate(self, s: Sentence) -> Changes:
        if negations := [t for t, relation in enumerate(s.relations) if relation == "neg"]:
            before = negations[0] - 1
            whole = {"ca": "can", "wo": "will"}.get(s.lowered[before])
            return {negations[0]: ""} | ({before: whole} if whole else {})
        for t, tag in enumerate(s.tags):
            if tag == "MD" or (tag in _AUXILIARIES and (s.lemmas[t] == "be" or s.relations[t] == "aux")):
                return {
                    t: s.words[t]
                    + self.random.choice([" not", " not", " never", "n't" if tag != "MD" else " not"])
                }
            if tag in _AUXILIARIES:
                helper, lemma = _AUXILIARIES[tag], s.lemmas[t]
                refusal = self._forms.get((self.random.choice(["fail", "refuse"]), tag))
                ways = [f"{helper} not {lemma}", f"{helper}n't {lemma}", f"never {s.words[t]}"]
                return {t: self.random.choice(ways + [f"{refusal} to {lemma}"] * bool(refusal))}
        return {}

    def antonym(self, s: Sentence) -> Changes:
        return self._replace(s, lambda t: self._inflect(s, t, wordnet().antonyms(s.lemmas[t])))

    def double_negate(self, s: Sentence) -> Changes:
        """ "is open" to "is not closed"."""
        opposite, negation = self.antonym(s), self.negate(s)
        predicate = all(s.relations[t] in ("acomp", "ROOT") for t in opposite)
        return (
            opposite | negation
            if opposite and negation and predicate and opposite.keys() != negation.keys()
            else {}
        )

    def synonym(self, s: Sentence) -> Changes:
        def choices(t: int) -> list[str]:
            senses = wordnet().senses(s.lemmas[t], s.classes[t])[:1]
            return self._inflect(s, t, [lemma for sense in senses for lemma in wordnet().members(sense)])

        return self._replace(s, choices)

    def paraphrase(self, s: Sentence) -> Changes:
        def choices(t: int) -> list[str]:
            close = paraphrases("ppdb").of(s.lemmas[t])
            return self._inflect(
                s, t, [lemma for lemma in wordnet().synonyms(s.lemmas[t], s.classes[t]) if lemma in close]
            )

        return self._replace(s, choices) | self._replace(s, choices)

    def substitute(self, s: Sentence) -> Changes:
        return self._replace(s, lambda t: [self.random.choice(self._by_kind[_kind(s, t)])])

    def rival(self, s: Sentence) -> Changes:
        found = [
            (t, word)
            for t, own in enumerate(s.lowered)
            for group in _RIVALS
            if own in group
            for word in group
            if word != own
        ]
        return dict([self.random.choice(found)]) if found else {}

    def change_number(self, s: Sentence) -> Changes:
        def choices(t: int) -> list[str]:
            if (value := number(s.words[t])) is None:
                return []
            if s.words[t].isalpha():
                return list(NUMBER_WORDS[2:13])
            return [
                f"{new:g}" for new in (value + self.random.randint(1, 9), value * 2, value * 10, value // 2)
            ]

        return self._replace(s, choices)

    def respell_number(self, s: Sentence) -> Changes:
        spellings = {str(value): word for value, word in enumerate(NUMBER_WORDS)}
        spellings |= {word: digits for digits, word in spellings.items()}
        return {
            t: spellings[word]
            for t, word in enumerate(s.lowered)
            if word in spellings and s.relations[t] == "nummod"
        }

    def swap_roles(self, s: Sentence) -> Changes:
        roles = [
            t
            for t, relation in enumerate(s.relations)
            if relation in ("nsubj", "nsubjpass", "dobj", "pobj", "dative")
        ]
        if len(roles) < 2:
            return {}
        first = self.random.choice([0, 0, self.random.randrange(len(roles) - 1)])
        left, right = (_noun_phrase(s, t) for t in roles[first : first + 2])
        return _put(left, _moved(s, right)) | _put(right, _moved(s, left)) if left[-1] < right[0] else {}

    def passive(self, s: Sentence) -> Changes:
        for verb, tag in enumerate(s.tags):
            parts = {s.relations[child]: child for child in s.children[verb]}
            participle = self._forms.get((s.lemmas[verb], "VBN"))
            if not ({"nsubj", "dobj"} <= parts.keys() and participle) or s.lemmas[verb] == "have":
                continue
            plural = s.tags[parts["dobj"]] in ("NNS", "NNPS")
            be = {"VBG": "being", "VB": "be", "VBN": "been", "VBD": "were" if plural else "was"}.get(
                tag, "are" if plural else "is"
            )
            doer, done = subtree(s, parts["nsubj"]), subtree(s, parts["dobj"])
            if doer[-1] < verb < done[0]:
                return (
                    _put(doer, _moved(s, done))
                    | {verb: f"{be} {participle}"}
                    | _put(done, f"by {_moved(s, doer)}")
                )
        return {}

    def front(self, s: Sentence) -> Changes:
        """Move a closing phrase or clause to the start."""
        phrases = [
            subtree(s, t)
            for t, relation in enumerate(s.relations)
            if relation in ("prep", "advcl", "npadvmod") and s.relations[s.heads[t]] == "ROOT"
        ]
        if not phrases or phrases[-1][0] < 2:
            return {}
        return _put(phrases[-1], "") | {0: f"{span(s, phrases[-1])}, {_moved(s, range(1), recase=False)}"}

    def drop(self, s: Sentence) -> Changes:
        extras = [
            t
            for t, relation in enumerate(s.relations)
            if relation in ("prep", "amod", "advmod", "advcl", "relcl", "conj")
        ]
        tokens = subtree(s, self.random.choice(extras)) if extras else range(0)
        return _put(tokens, "") if 0 < len(tokens) < len(s.words) - 2 else {}

    def _replace(self, s: Sentence, choices: Callable[[int], list[str]]) -> Changes:
        for t in self.random.sample(s.content, len(s.content)):
            if others := [word for word in choices(t) if word.lower() != s.lowered[t]]:
                return {t: self.random.choice(others)}
        return {}

    def _inflect(self, s: Sentence, t: int, lemmas: Sequence[str]) -> list[str]:
        """The lemmas that the corpus has in the token's own form."""
        return [self._forms[lemma, s.tags[t]] for lemma in lemmas if (lemma, s.tags[t]) in self._forms]


def subtree(s: Sentence, head: int) -> range:
    parts = [range(head, head + 1), *(subtree(s, child) for child in s.children[head])]
    return range(min(part.start for part in parts), max(part.stop for part in parts))


def span(s: Sentence, tokens: range, changes: Changes | None = None) -> str:
    return "".join((changes or {}).get(t, s.words[t]) + " " * s.spaces[t] for t in tokens).strip()


def _kind(s: Sentence, token: int) -> str:
    return s.tags[token] + s.entities[token][2:]


def _noun_phrase(s: Sentence, head: int) -> range:
    return range(subtree(s, head).start, head + 1)


def _put(tokens: range, text: str) -> Changes:
    return dict.fromkeys(tokens, "") | {tokens[-1]: text}


def _moved(s: Sentence, tokens: range, recase: bool = True) -> str:
    """A phrase as it is written in another place: "He" as "him", "The dog" as "the dog"."""
    text = span(s, tokens)
    if recase and text.lower() in _SWAPPED_CASE:
        return _SWAPPED_CASE[text.lower()]
    return text if s.tags[tokens[0]].startswith("NNP") or text == "I" else text[0].lower() + text[1:]
