"""Make the unlabelled pairs that a teacher scores for distillation."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy as np

from stsbench.datasets.normalise import Pair
from stsbench.neural.edits import Editor, span, subtree
from stsbench.text.sentence import Sentence

VERSION = 1
_NEIGHBOURS = 8
_LEAST_COSINE = 0.45
# Questions in one group ask the same thing. The labelled corpora have almost no questions.
_QUESTIONS = [
    ["How do I {}?", "How can I {}?", "How to {}?", "What is the best way to {}?", "How should one {}?"],
    ["Should I {}?", "Is it a good idea to {}?", "Is it wise to {}?"],
    ["Can I {}?", "Is it possible to {}?", "Is there a way to {}?"],
    ["Do I need to {}?", "Is it necessary to {}?", "Do I have to {}?"],
    ["Why do people {}?", "Why would someone {}?", "What is the reason to {}?"],
    ["When should I {}?", "What is the right time to {}?"],
    ["Where can I {}?", "What is a good place to {}?"],
    ["What happens if I {}?", "What do I need to {}?", "How long does it take to {}?", "Why can't I {}?"],
]


def neighbours(texts: Sequence[str], vectors: np.ndarray, count: int, seed: int) -> list[Pair]:
    """Pairs of near texts, the nearest most often, and a few at random. `vectors` have unit length."""
    random = np.random.default_rng(seed)
    found: dict[tuple[int, int], None] = {}
    for rows in np.array_split(random.integers(len(texts), size=4 * count), max(1, count // 64)):
        if len(found) >= count:
            break
        similarity = vectors[rows] @ vectors.T
        similarity[similarity > 0.999] = -1  # itself, or a copy
        for row, scores in zip(rows, similarity, strict=True):
            nearest = np.argpartition(-scores, min(_NEIGHBOURS, len(texts) - 1))[:_NEIGHBOURS]
            other = nearest[np.argsort(-scores[nearest])][min(random.geometric(0.5), len(nearest)) - 1]
            if random.random() < 0.05:
                other = random.integers(len(texts))
            elif scores[other] < _LEAST_COSINE:
                continue
            found[min(row, other), max(row, other)] = None
    return [(texts[first], texts[second]) for first, second in islice(found, count)]


def minimal_pairs(
    editor: Editor, sentences: dict[str, Sentence], paraphrases: Sequence[Pair], count: int
) -> list[Pair]:
    """Sentences against edits of themselves, or of a paraphrase, so that overlap alone does not tell."""
    texts = list(sentences)

    def make() -> Pair:
        source = other = editor.random.choice(texts)
        draw = editor.random.random()
        if draw < 0.2 and paraphrases:
            source, other = editor.random.sample(editor.random.choice(paraphrases), 2)
        elif draw < 0.35:
            other = editor.edit(sentences[source], editor.keeping, 2)
        elif draw < 0.6:
            return source, editor.edit(sentences[source], editor.keeping, editor.random.randint(1, 4))
        return other, editor.edit(sentences[source], editor.turning, editor.random.choice([1, 1, 1, 2]))

    return _distinct(make, count)


def verb_phrases(sentences: dict[str, Sentence]) -> Iterator[str]:
    """Phrases such as "paint the old fence", for questions to be made of."""
    for s in sentences.values():
        for verb, kind in enumerate(s.classes):
            objects = [
                child
                for child in s.children[verb]
                if s.relations[child] == "dobj" and s.classes[child] == "noun"
            ]
            if kind == "verb" and objects and objects[0] > verb and s.lemmas[verb] not in ("have", "be"):
                extras = [
                    child for child in s.children[verb] if s.relations[child] == "prep" and child > verb
                ]
                end = subtree(s, max(objects + extras[:1])).stop
                if end - verb <= 10:
                    yield f"{s.lemmas[verb]} {span(s, range(verb + 1, end))}"


def questions(editor: Editor, near_phrases: Sequence[Pair], count: int) -> list[Pair]:
    """The same or another question, about the same or a near phrase."""

    def make() -> Pair:
        first, second = editor.random.sample(editor.random.choice(near_phrases), 2)
        group = editor.random.choice([*_QUESTIONS, _QUESTIONS[0], _QUESTIONS[0]])
        other = group if editor.random.random() < 0.65 else editor.random.choice(_QUESTIONS)
        second = first if editor.random.random() < 0.25 else second
        return editor.random.choice(group).format(first), editor.random.choice(other).format(second)

    return _distinct(make, count) if near_phrases else []


def _distinct(make: Callable[[], Pair], count: int) -> list[Pair]:
    made = dict.fromkeys(make() for _ in range(count * 3 // 2))
    return [pair for pair in made if all(pair) and pair[0] != pair[1]][:count]
