"""DTSim's features that only count words."""

from stsbench.features.base import Batch, Feature

_CLASSES = ["adjective", "adverb", "noun", "verb"]


class CountDifferences(Feature):
    """|C1 − C2| / (C1 + C2) for tokens, adjectives, adverbs, nouns and verbs (DTSim group 8)."""

    depth = "tags"

    def columns(self) -> list[str]:
        return ["token", *_CLASSES]

    def compute(self, batch: Batch) -> list[list[float]]:
        rows = []
        for pair in batch.sentences:
            left, right = ([len(s.words), *map(s.classes.count, _CLASSES)] for s in pair)
            rows.append([abs(a - b) / (a + b or 1) for a, b in zip(left, right, strict=True)])
        return rows


class ModifierPresence(Feature):
    """Whether each sentence has an adjective, and whether it has an adverb (DTSim group 9)."""

    depth = "tags"

    def columns(self) -> list[str]:
        return ["adjective1", "adverb1", "adjective2", "adverb2"]

    def compute(self, batch: Batch) -> list[list[bool]]:
        return [
            [kind in s.classes for s in pair for kind in ("adjective", "adverb")] for pair in batch.sentences
        ]
