"""PPDB's single-word paraphrases, from a list of pairs or from a PPDB 2.0 package."""

import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from stsbench.errors import UserError
from stsbench.lexical.prepared import prepared
from stsbench.resources.sources import source_file

UNSCORED = 0.9
_SCORE = re.compile(r"PPDB2\.0Score=(-?\d+(?:\.\d+)?)")


class Paraphrases:
    def __init__(self, table: dict[str, str]) -> None:
        # "paraphrase score paraphrase score ...": one string a word keeps loading quick and memory small.
        self._table = table
        self.of = lru_cache(maxsize=1 << 16)(self._of)

    def __contains__(self, word: str) -> bool:
        return word in self._table

    def _of(self, word: str) -> dict[str, float]:
        """The word's paraphrases, each with a similarity in [0, 1]."""
        fields = self._table.get(word, "").split()
        return dict(zip(fields[::2], map(float, fields[1::2]), strict=True))


def paraphrases(source: str) -> Paraphrases:
    return _load(prepared("ppdb", 1, source, lambda folder: _build(source_file(source), folder)))


@lru_cache(maxsize=2)
def _load(folder: Path) -> Paraphrases:
    return Paraphrases(json.loads((folder / "table.json").read_bytes()))


def _build(path: Path, folder: Path) -> None:
    """PPDB 2.0's scores are divided by the file's highest. A pair without a score gets `UNSCORED`."""
    scores: dict[str, dict[str, float | None]] = defaultdict(dict)
    highest = 0.0
    for first, second, score in _rules(path):
        known = scores[first].get(second)
        scores[first][second] = scores[second][first] = score if known is None else max(known, score or 0)
        highest = max(highest, score or 0)

    def entry(other: str, score: float | None) -> str:
        return f"{other} {UNSCORED if score is None else max(score, 0) / (highest or 1):.4g}"

    table = {word: " ".join(entry(*item) for item in others.items()) for word, others in scores.items()}
    (folder / "table.json").write_text(json.dumps(table), encoding="utf-8")


def _rules(path: Path) -> Iterator[tuple[str, str, float | None]]:
    with (gzip.open if path.suffix == ".gz" else open)(
        path, "rt", encoding="utf-8", errors="replace"
    ) as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            fields = line.split("|||")
            pair = fields[1:3] if len(fields) >= 4 else line.split("\t" if "\t" in line else None)
            if len(pair) != 2:
                raise UserError(f"{path}, line {number}: expected two words, or PPDB's fields split by |||.")
            first, second = (phrase.lower().split() for phrase in pair)
            if len(first) == len(second) == 1:
                score = _SCORE.search(line)
                yield first[0], second[0], float(score[1]) if score else None
