"""DLS@CU's word aligner (Sultan et al., 2014): a cascade in which each step links only what is still free."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

from stsbench.alignment.candidates import Lexicon, Link
from stsbench.alignment.dependencies import contexts, equivalent
from stsbench.text.sentence import Sentence
from stsbench.text.words import is_acronym

WORD_WEIGHT = 0.9
WINDOW = 3
_STEPS = [(x, y) for x in range(1, WINDOW + 1) for y in range(1, WINDOW + 1)]
_MAIN_CLASSES = ("noun", "verb", "adjective", "adverb")


def align_words(first: Sentence, second: Sentence, lexicon: Lexicon) -> list[Link]:
    """The links between two sentences' tokens, in order."""
    cascade = _Cascade(first, second, lexicon.similarities(first, second))
    cascade.identical_sequences()
    cascade.compounds()
    cascade.names()
    cascade.content_by_dependencies()
    cascade.content_by_neighbours()
    cascade.parts_of_compounds()
    cascade.stop_words()
    return sorted(cascade.links)


class _Cascade:
    def __init__(self, first: Sentence, second: Sentence, similarity: dict[Link, float]) -> None:
        self.a, self.b, self.similarity = first, second, similarity
        self.content = (set(first.content), set(second.content))
        self.links: set[Link] = set()
        self.taken: tuple[set[int], set[int]] = (set(), set())

    def identical_sequences(self) -> None:
        """Runs of two or more identical words with a content word among them, the longest first."""
        a, b = self.a.lowered, self.b.lowered
        same = {(i, j) for i, j in self.similarity if a[i] == b[j]}
        runs = []
        for i, j in same:
            if (i - 1, j - 1) not in same and (i + 1, j + 1) in same:
                length = 2
                while (i + length, j + length) in same:
                    length += 1
                runs.append((-length, abs(i - j), i, j))
        for negative_length, _, i, j in sorted(runs):
            run = [link for step in range(-negative_length) if self._free(*(link := (i + step, j + step)))]
            if len(run) > 1 and any(token in self.content[0] for token, _ in run):
                self._link(run)

    def compounds(self) -> None:
        """A word against its parts: "well-known" and "well known", or "website" and "web site"."""
        for side, (own, other) in enumerate(((self.a, self.b), (self.b, self.a))):
            joined = {first + second: place for place, (first, second) in enumerate(pairwise(other.lowered))}
            for token, word in enumerate(own.lowered):
                if word in joined:
                    self._link_whole(side, [token], [joined[word], joined[word] + 1])
                elif "-" in word:
                    parts = word.split("-")
                    for run in _occurrences(parts, other.lowered):
                        self._link_whole(side, [token], run)

    def parts_of_compounds(self) -> None:
        """A hyphenated word that is still free takes the parts that it finds: "state-run" and "state"."""
        for side, (own, other) in enumerate(((self.a, self.b), (self.b, self.a))):
            for token in (token for token in own.content if "-" in own.lowered[token]):
                parts = own.lowered[token].split("-")
                free = [place for place in other.content if place not in self.taken[1 - side]]
                self._link_whole(
                    side,
                    [token],
                    [
                        place
                        for place in free
                        if other.lowered[place] in parts or other.lemmas[place] in parts
                    ],
                )

    def names(self) -> None:
        """Whole names, then acronyms, then names that share a word. A name needs a tag on one side only."""
        sides = list(enumerate(((self.a, self.b), (self.b, self.a))))
        for side, (own, other) in sides:
            for name in own.names:
                runs = _occurrences([own.lowered[token] for token in name], other.lowered)
                if (
                    len(runs) == 1 and own.lowered.count(own.lowered[name[-1]]) == 1
                ):  # context decides repeats
                    links = [(x, y)[:: 1 - 2 * side] for x, y in zip(name, runs[0], strict=True)]
                    self._link([(i, j) for i, j in links if self._free(i, j)])
        for side, (own, other) in sides:
            capitals = [token for token, word in enumerate(other.words) if word.isupper() and len(word) > 1]
            for name in own.names if capitals else ():
                for token in capitals:
                    if is_acronym(other.words[token], [own.words[part] for part in name]):
                        self._link_whole(side, [part for part in name if part in self.content[side]], [token])
        for name in self.a.names:
            for other_name in self.b.names:
                self._partial_names(name, other_name)

    def _partial_names(self, name: list[int], other: list[int]) -> None:
        """ "Timothy Doyle" against "Doyle": the shared words, and the rest of a person's name with them."""
        shared = [
            (i, j)
            for i in name
            for j in other
            if self.a.lowered[i] == self.b.lowered[j] and ((i, j) in self.links or self._free(i, j))
        ]
        if len(name) == len(other) or len(shared) != min(len(name), len(other)):
            return
        self._link(shared)
        if "PERSON" in (self.a.entities[name[0]][2:], self.b.entities[other[0]][2:]):
            i, j = shared[-1]
            self._link(
                [(x, j) for x in name if x not in self.taken[0] and self.a.lowered[x] not in self.b.lowered]
            )
            self._link(
                [(i, y) for y in other if y not in self.taken[1] and self.b.lowered[y] not in self.a.lowered]
            )

    def content_by_dependencies(self) -> None:
        for word_class in _MAIN_CLASSES:
            candidates = [
                (i, j)
                for i, j in self._candidates(content=True)
                if self.a.classes[i] == self.b.classes[j] == word_class
            ]
            evidence = {
                link: sum(map(self.similarity.__getitem__, self._dependency_support(*link)))
                for link in candidates
            }
            self._link_greedily({link: total for link, total in evidence.items() if total})

    def content_by_neighbours(self) -> None:
        def evidence(i: int, j: int) -> float:
            near_a, near_b = (
                [
                    token
                    for token in range(centre - WINDOW, centre + WINDOW + 1)
                    if token != centre and token in content
                ]
                for centre, content in zip((i, j), self.content, strict=True)
            )
            return sum(self.similarity.get((x, y), 0) for x in near_a for y in near_b)

        self._link_greedily({link: evidence(*link) for link in self._candidates(content=True)})

    def stop_words(self) -> None:
        """Stop words and punctuation need a linked parent, child or next word, or else a near one."""
        ends = {(-1, -1), (len(self.a.words), len(self.b.words))}
        anchors = self.links | ends

        def close_support(i: int, j: int) -> int:
            return sum(
                link in anchors for link in [*self._dependency_support(i, j), (i - 1, j - 1), (i + 1, j + 1)]
            )

        def near_support(i: int, j: int) -> int:
            if self.similarity[i, j] < 1:
                return 0
            return sum((i + way * x, j + way * y) in anchors for way in (-1, 1) for x, y in _STEPS)

        for support in (close_support, close_support, near_support):
            self._link_greedily(
                {link: total for link in self._candidates(content=False) if (total := support(*link))}
            )
            anchors = self.links | ends
        # Between two links, a lone stop word or mark on each side fills the same slot: "in" and "at".
        for x, y in sorted(anchors):
            i, j = x + 1, y + 1
            if (
                (i + 1, j + 1) in anchors
                and self._free(i, j)
                and i not in self.content[0]
                and j not in self.content[1]
            ):
                self._link([(i, j)])

    @cached_property
    def _contexts(self) -> tuple[list[list[tuple[int, str]]], ...]:
        return contexts(self.a), contexts(self.b)

    def _dependency_support(self, i: int, j: int) -> list[Link]:
        """The similar parents and children that two words have under equivalent relations."""
        ours, theirs = self._contexts
        return [
            (x, y)
            for x, role in ours[i]
            for y, other in theirs[j]
            if (x, y) in self.similarity and equivalent(role, other)
        ]

    def _candidates(self, content: bool) -> list[Link]:
        left, right = self.taken
        return [
            (i, j)
            for i, j in self.similarity
            if i not in left and j not in right and (i in self.content[0]) == content
        ]

    def _link_greedily(self, evidence: dict[Link, float]) -> None:
        def rank(link: Link) -> tuple[float, int]:
            return -(WORD_WEIGHT * self.similarity[link] + (1 - WORD_WEIGHT) * evidence[link]), abs(
                link[0] - link[1]
            )

        for link in sorted(evidence, key=rank):
            if self._free(*link):
                self._link([link])

    def _link_whole(self, side: int, own: Sequence[int], other: Sequence[int]) -> None:
        """Link every one of `own`, on that side, to every one of `other`, if all are free."""
        links = [(y, x) if side else (x, y) for x in own for y in other]
        if all(self._free(*link) for link in links):
            self._link(links)

    def _free(self, i: int, j: int) -> bool:
        return i not in self.taken[0] and j not in self.taken[1]

    def _link(self, links: Iterable[Link]) -> None:
        for i, j in links:
            self.links.add((i, j))
            self.taken[0].add(i)
            self.taken[1].add(j)


def _occurrences(words: list[str], among: list[str]) -> list[range]:
    return [
        range(start, start + len(words))
        for start, word in enumerate(among)
        if word == words[0] and among[start : start + len(words)] == words
    ]
