"""DLS@CU's alignment feature."""

from stsbench.alignment.candidates import Link, lexicon
from stsbench.alignment.words import align_words
from stsbench.features.base import Batch, Feature, Matches
from stsbench.resources.sources import Source
from stsbench.text.sentence import Sentence


class Alignment(Feature):
    """The share of both sentences' content words that the DLS@CU aligner links."""

    depth = "dependencies"

    ppdb: Source = "ppdb"
    misspellings: bool = True

    def sources(self) -> list[str]:
        return [self.ppdb, *["words"] * self.misspellings]

    def compute(self, batch: Batch) -> list[float]:
        shares = []
        for first, second in batch.sentences:
            links = self.links(first, second)
            left, right = set(first.meaningful), set(second.meaningful)
            aligned = len(left.intersection(i for i, _ in links)) + len(
                right.intersection(j for _, j in links)
            )
            shares.append(aligned / (len(left) + len(right)))
        return shares

    def matches(self, batch: Batch) -> list[Matches]:
        return [Matches(a.words, b.words, self.links(a, b), "the DLS@CU aligner") for a, b in batch.sentences]

    def links(self, first: Sentence, second: Sentence) -> list[Link]:
        return align_words(first, second, lexicon(self.ppdb, self.misspellings))
