"""Which words a bi-encoder takes for each other's partners."""

import numpy as np

from stsbench.neural.runtime import Encoder
from stsbench.neural.tokens import TEXT_TOKENS

_LEAST_SIMILARITY = 0.5


def match_words(encoder: Encoder, first: list[str], second: list[str]) -> list[tuple[int, int]]:
    """The words whose vectors in context are each other's nearest."""
    similarity = _word_vectors(encoder, first) @ _word_vectors(encoder, second).T
    best, back = similarity.argmax(1), similarity.argmax(0)
    return [(i, int(j)) for i, j in enumerate(best) if back[j] == i and similarity[i, j] >= _LEAST_SIMILARITY]


def _word_vectors(encoder: Encoder, words: list[str]) -> np.ndarray:
    """The mean of each word's pieces. A word that the encoder cannot read has zeros, and no partner."""
    encoding = encoder.tokenizer.encode(words, is_pretokenized=True)
    unknown = encoder.tokenizer.token_to_id("[UNK]")
    windows = [
        encoding.ids[start : start + TEXT_TOKENS] for start in range(0, len(encoding.ids), TEXT_TOKENS)
    ]
    tokens = np.concatenate([outputs[1][0] for window in windows for _, outputs in encoder.run([window])])
    vectors = np.zeros((len(words), tokens.shape[1]))
    for vector, word, token in zip(tokens, encoding.word_ids, encoding.ids, strict=True):
        if word is not None and token != unknown:
            vectors[word] += vector
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
