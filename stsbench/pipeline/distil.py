"""Distillation: make unlabelled pairs from the training sentences, and let a teacher run score them."""

import json
import random
from pathlib import Path
from typing import NamedTuple

import numpy as np

from stsbench import progress
from stsbench.config.schema import Distil
from stsbench.datasets.normalise import Pair, normalise
from stsbench.datasets.overlap import Seen
from stsbench.features.encoders import EncoderCosine
from stsbench.folders import data_folder
from stsbench.lexical.wordnet import glosses
from stsbench.neural import lessons as making
from stsbench.neural.edits import Editor
from stsbench.neural.scoring import sentence_vectors
from stsbench.neural.tokens import TEXT_TOKENS, token_ids
from stsbench.pipeline.annotations import stored_annotate
from stsbench.pipeline.examples import Examples, LeakFilter
from stsbench.pipeline.featurize import featurize
from stsbench.pipeline.scorer import Scorer
from stsbench.pipeline.workers import parallel_map
from stsbench.storage import cached_folder, digest
from stsbench.text.pieces import WHOLE_CHARACTERS

_BLOCK = 4000  # pairs in each cache entry, so that an interrupted job loses little
_EDITED_WORDS = 25
_PARAPHRASE = 4


class Lessons(NamedTuple):
    pairs: list[Pair]
    scores: np.ndarray
    seen: Seen  # of the pairs that are made of corpus sentences


def lessons(
    settings: Distil, teacher: Scorer, examples: Examples, leaks: LeakFilter, jobs: int | None
) -> Lessons:
    unscored = [
        pair
        for dataset in examples.datasets
        for pair, gold in zip(dataset.rows.pairs, dataset.rows.gold, strict=True)
        if np.isnan(gold) and all(pair)
    ]
    unscored = _without_test_sentences(unscored, leaks)
    key = digest(
        making.VERSION,
        settings.model_dump(exclude={"teacher"}),
        examples.pairs,
        examples.gold.tolist(),
        unscored,
    )

    def build(folder: Path) -> None:
        with progress.track("Making pairs for the teacher"):
            (folder / "pairs.json").write_text(
                json.dumps(_make(settings, examples, unscored, jobs)), encoding="utf-8"
            )

    made = json.loads((cached_folder(data_folder() / "lessons" / key, build) / "pairs.json").read_bytes())
    mined, generated = (
        _without_test_sentences([(normalise(a), normalise(b)) for a, b in part], leaks) for part in made
    )
    # Where people gave a score, it stands.
    labelled = Seen.of(examples.pairs)
    mined = [
        pair
        for pair, known in zip(unscored + mined, labelled.has_pairs(unscored + mined), strict=True)
        if not known
    ]
    pairs = mined + generated
    blocks = [pairs[start : start + _BLOCK] for start in range(0, len(pairs), _BLOCK)]
    scores = list(map(teacher.from_values, blocks, featurize(teacher.features, blocks, jobs)))
    return Lessons(pairs, np.concatenate([np.zeros(0), *scores]), Seen.of(mined))


def _without_test_sentences(pairs: list[Pair], leaks: LeakFilter) -> list[Pair]:
    return [pair for pair, tested in zip(pairs, leaks.tested.has_either(pairs), strict=True) if not tested]


def _make(
    settings: Distil, examples: Examples, unscored: list[Pair], jobs: int | None
) -> tuple[list[Pair], list[Pair]]:
    """Near neighbours among the sentences, and then the pairs with generated text."""
    seed = settings.seed
    texts = [text for pair in examples.pairs + unscored for text in pair if len(text) <= WHOLE_CHARACTERS]
    texts = list(dict.fromkeys(texts + _wordnet_examples(settings.wordnet_examples, seed)))
    mined = (
        making.neighbours(texts, _vectors(texts, jobs), settings.neighbours, seed)
        if settings.neighbours
        else []
    )
    if not (settings.minimal_pairs or settings.questions):
        return mined, []
    sentences = dict(zip(texts, stored_annotate(texts, jobs), strict=True))
    editor = Editor(list(sentences.values()), seed)
    short = {text: sentence for text, sentence in sentences.items() if len(sentence.words) <= _EDITED_WORDS}
    paraphrases = [
        pair
        for pair, gold in zip(examples.pairs, examples.gold, strict=True)
        if gold >= _PARAPHRASE and all(text in short for text in pair)
    ]
    generated = making.minimal_pairs(editor, short, paraphrases, settings.minimal_pairs) if short else []
    if settings.questions and (phrases := list(dict.fromkeys(making.verb_phrases(sentences)))):
        generated += making.questions(
            editor,
            making.neighbours(phrases, _vectors(phrases, jobs), settings.questions, seed),
            settings.questions,
        )
    return mined, generated


def _wordnet_examples(count: int, seed: int) -> list[str]:
    """Everyday sentences, to widen what the corpora's news and captions cover."""
    found = (
        [example for gloss in glosses() for example in gloss["examples"] if len(example.split()) >= 6]
        if count
        else []
    )
    chosen = random.Random(seed).sample(found, min(count, len(found)))
    return [normalise(text[0].upper() + text[1:] + "." * text[-1].isalnum()) for text in chosen]


def _vectors(texts: list[str], jobs: int | None) -> np.ndarray:
    encoder = EncoderCosine().encoder("cpu")
    ids = [
        ids[:TEXT_TOKENS] for ids in token_ids(encoder.tokenizer, texts).values()
    ]  # enough to find a neighbour
    blocks = (ids[start : start + 1000] for start in range(0, len(ids), 1000))
    return np.vstack(
        list(parallel_map(lambda block: sentence_vectors(encoder, block), blocks, jobs, threads=True))
    )
