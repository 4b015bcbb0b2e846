"""From pairs of texts to token ids that fit an encoder, with nothing cut off."""

from collections.abc import Sequence

import numpy as np
from tokenizers import Tokenizer

from stsbench.datasets.normalise import Pair
from stsbench.text.pieces import Pieces, into_pieces

Ids = list[int]

TEXT_TOKENS = 250  # two texts and their markers fit in 512 positions


def token_ids(tokenizer: Tokenizer, texts: Sequence[str]) -> dict[str, Ids]:
    """The ids of each distinct text, between its start and end markers."""
    distinct = list(dict.fromkeys(texts))
    return {
        text: encoding.ids
        for text, encoding in zip(distinct, tokenizer.encode_batch_fast(distinct), strict=True)
    }


def both_orders(first: Ids, second: Ids) -> tuple[Ids, Ids]:
    """A cross-encoder's two inputs: [CLS] a [SEP] b [SEP], and the reverse."""
    return first + second[1:], second + first[1:]


def fitting_ids(tokenizer: Tokenizer, pairs: Sequence[Pair]) -> Pieces[tuple[Ids, Ids]]:
    """The pairs' ids. A pair with too many tokens is replaced by pieces that fit."""
    ids = token_ids(tokenizer, [text for pair in pairs for text in pair])
    fitting = Pieces[tuple[Ids, Ids]]([], [], [])
    for owner, (first, second) in enumerate(pairs):
        if max(len(ids[first]), len(ids[second])) <= TEXT_TOKENS:
            fitting.add(owner, [(ids[first], ids[second])], [1.0])
        else:
            halves = into_pieces([(first, second)], max(len(first), len(second)) // 2)
            inner = fitting_ids(tokenizer, halves.pairs)
            fitting.add(owner, inner.pairs, np.array(halves.shares)[inner.owners] * inner.shares)
    return fitting
