"""WordNet 3.0 as plain tables, read once through NLTK."""

import json
import warnings
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from stsbench.lexical.prepared import prepared
from stsbench.resources.fetching import fetch

_CLASSES = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}


class WordNet:
    """Senses are numbered. Lemmas are in lower case, with `_` between words."""

    def __init__(self, tables: dict[str, Any]) -> None:
        self._senses: dict[str, list[int]] = tables["senses"]  # the commonest first, within a class
        self._antonyms: dict[str, list[str]] = tables["antonyms"]
        self._derived: dict[str, list[str]] = tables["derived"]
        self._classes: list[str] = tables["classes"]
        self._members: list[str] = tables["members"]
        self._parents: list[list[int]] = tables["parents"]
        self.ancestors = lru_cache(maxsize=1 << 14)(self._ancestors)

    def senses(self, lemma: str, word_class: str | None = None) -> list[int]:
        senses = self._senses.get(lemma, [])
        return [sense for sense in senses if self._classes[sense] == word_class] if word_class else senses

    def members(self, sense: int) -> list[str]:
        return self._members[sense].split()

    def synonyms(self, lemma: str, word_class: str) -> list[str]:
        """The other lemmas of its senses in that class, from the commonest sense on."""
        return [
            other
            for sense in self.senses(lemma, word_class)
            for other in self.members(sense)
            if other != lemma
        ]

    def antonyms(self, lemma: str) -> list[str]:
        return self._antonyms.get(lemma, [])

    def derived(self, lemma: str) -> list[str]:
        """Lemmas of the same root in another class: "die" and "death", "Syrian" and "Syria"."""
        return self._derived.get(lemma, [])

    def _ancestors(self, lemma: str) -> frozenset[int]:
        """Every hypernym of the noun's two commonest senses."""
        found: set[int] = set()
        level = set(self.senses(lemma, "noun")[:2])
        while level := {parent for sense in level for parent in self._parents[sense]} - found:
            found |= level
        return frozenset(found)


@cache
def wordnet() -> WordNet:
    return WordNet(json.loads((_folder() / "tables.json").read_bytes()))


def glosses() -> list[dict[str, Any]]:
    """Each sense's `lemmas`, `definition` and `examples`."""
    return json.loads((_folder() / "glosses.json").read_bytes())


def _folder() -> Path:
    return prepared("wordnet", 1, "wordnet", _build)


def _build(folder: Path) -> None:
    reader = _reader()
    synsets = list(reader.all_synsets())
    numbers = {synset: number for number, synset in enumerate(synsets)}
    antonyms: dict[str, set[str]] = defaultdict(set)
    derived: dict[str, set[str]] = defaultdict(set)
    for lemma in (lemma for synset in synsets for lemma in synset.lemmas()):
        related = lemma.derivationally_related_forms() + lemma.pertainyms()
        for table, others in ((antonyms, lemma.antonyms()), (derived, related)):
            for other in others:
                table[lemma.name().lower()].add(other.name().lower())
                table[other.name().lower()].add(lemma.name().lower())
    tables = {
        "senses": {
            name: [numbers[lemma.synset()] for lemma in reader.lemmas(name)]
            for name in reader.all_lemma_names()
        },
        "antonyms": {name: sorted(others) for name, others in antonyms.items()},
        "derived": {name: sorted(others - {name}) for name, others in derived.items()},
        "classes": [_CLASSES[synset.pos()] for synset in synsets],
        "members": [" ".join(synset.lemma_names()).lower() for synset in synsets],
        "parents": [
            sorted(numbers[parent] for parent in synset.hypernyms() + synset.instance_hypernyms())
            for synset in synsets
        ],
    }
    texts = [
        {"lemmas": s.lemma_names(), "definition": s.definition(), "examples": s.examples()} for s in synsets
    ]
    for name, value in (("tables", tables), ("glosses", texts)):
        (folder / f"{name}.json").write_text(json.dumps(value, separators=(",", ":")), encoding="utf-8")


def _reader() -> Any:
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    class English(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """Skip the mapping to other languages, which would look for NLTK's own download."""

    root = str(fetch("wordnet"))
    nltk.data.path.append(root)  # NLTK reads only below the folders on this list
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return English(root, None)
