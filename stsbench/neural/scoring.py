"""Similarities in [0, 1] from each kind of encoder."""

from collections.abc import Sequence

import numpy as np

from stsbench.neural import head
from stsbench.neural.runtime import Encoder
from stsbench.neural.tokens import Ids, both_orders

_HEAD_TOKENS = 768  # padded tokens on each side of one call of the head


def cross_encode(encoder: Encoder, pairs: Sequence[tuple[Ids, Ids]]) -> np.ndarray:
    """The mean over both orders, which is more accurate than either, and symmetric."""
    logits = np.zeros(2 * len(pairs))
    for places, (logit,) in encoder.run([ids for pair in pairs for ids in both_orders(*pair)]):
        logits[places] = logit.ravel()
    return _sigmoid(logits).reshape(-1, 2).mean(1)


def sentence_vectors(encoder: Encoder, sequences: Sequence[Ids]) -> np.ndarray:
    encoded = _Encoded(encoder, sequences)
    return encoded.means[encoded.rows]


def cosines(encoder: Encoder, pairs: Sequence[tuple[Ids, Ids]]) -> np.ndarray:
    vectors = sentence_vectors(encoder, [ids for pair in pairs for ids in pair])
    return (vectors[::2] * vectors[1::2]).sum(1)


def bi_encode(encoder: Encoder, pairs: Sequence[tuple[Ids, Ids]]) -> np.ndarray:
    """Encode each distinct sentence once, then let the head compare their tokens."""
    encoded = _Encoded(encoder, [ids for pair in pairs for ids in pair])
    # The head is symmetric, so the shorter sentence may go first. Like lengths then need little padding.
    rows = encoded.rows.reshape(-1, 2)
    rows = np.take_along_axis(rows, encoded.lengths[rows].argsort(1), 1)
    longest = encoded.lengths[rows[:, 1]]
    order = np.argsort(-longest)
    logits = np.zeros(len(pairs))
    while len(order):
        batch, order = np.split(order, [max(1, _HEAD_TOKENS // longest[order[0]])])
        logits[batch] = head.compare(
            np, encoder.head, encoded.side(rows[batch, 0]), encoded.side(rows[batch, 1])
        )
    return _sigmoid(logits)


class _Encoded:
    """The outputs for the distinct ones of some sentences. All their tokens lie end to end."""

    def __init__(self, encoder: Encoder, sequences: Sequence[Ids]) -> None:
        distinct: dict[tuple[int, ...], int] = {}
        self.rows = np.array([distinct.setdefault(tuple(ids), len(distinct)) for ids in sequences])
        self.lengths = np.array([len(ids) for ids in distinct])
        batches, outputs = zip(*encoder.run(list(distinct)), strict=True)
        order = np.concatenate(batches)
        means, *by_token = zip(*outputs, strict=True)
        self.means = np.concatenate(means)[order.argsort()]
        self._starts = (self.lengths[order].cumsum() - self.lengths[order])[order.argsort()]
        if encoder.head:
            self._tokens, self._salience = (
                np.concatenate([part.reshape(-1, *part.shape[2:]) for part in parts]) for parts in by_token
            )

    def side(self, rows: np.ndarray) -> head.Side:
        lengths = self.lengths[rows, None]
        places = np.arange(lengths.max())
        index = self._starts[rows, None] + np.minimum(places, lengths - 1)
        padding = (places >= lengths) * np.float32(head.PADDING)
        return head.Side(self.means[rows], self._tokens[index], self._salience[index], padding)


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(logits / 2)) / 2
