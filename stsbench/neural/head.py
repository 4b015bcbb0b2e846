"""The bi-encoder's head: compare two sentences' token vectors and give a logit.

`xp` is numpy when scoring and torch when training, so this is the only copy of the logic.
"""

from types import ModuleType
from typing import Any, NamedTuple

Array = Any

TOKEN_WIDTH = 128
HIDDEN_WIDTH = 64


class Side(NamedTuple):
    """One side of a padded batch of pairs."""

    mean: Array  # batch × encoder width, unit length
    tokens: Array  # batch × length × TOKEN_WIDTH, unit length
    salience: Array  # batch × length: the logit of each token's share in its sentence
    padding: Array  # batch × length: 0 for a token, very negative past the end


PADDING = -1e4


def compare(xp: ModuleType, weights: dict[str, Array], a: Side, b: Side) -> Array:
    """One logit a pair: a direct term in cosine and token coverage, and a learned correction.

    Everything that joins the two sides is symmetric in them.
    """
    similarity = a.tokens @ b.tokens.swapaxes(1, 2)
    summary_a, covered_a = _read_against(xp, weights, a, b, similarity)
    summary_b, covered_b = _read_against(xp, weights, b, a, similarity.swapaxes(1, 2))
    cosine = (a.mean * b.mean).sum(-1)
    scalars = xp.stack([cosine, covered_a + covered_b, abs(covered_a - covered_b)], -1)
    joined = xp.concatenate([summary_a + summary_b, abs(summary_a - summary_b), 4 * scalars], -1)
    hidden = (joined @ weights["head.join"] + weights["head.join_bias"]).clip(0)
    direct = weights["head.direct"]
    return direct[0] * cosine + direct[1] * (covered_a + covered_b) + direct[2] + hidden @ weights["head.out"]


def _read_against(
    xp: ModuleType, weights: dict[str, Array], own: Side, other: Side, similarity: Array
) -> tuple[Array, Array]:
    """Set each token beside its soft match on the other side, and pool what differs."""
    similarity = similarity + other.padding[:, None, :]
    best = xp.amax(similarity, -1)
    attention = xp.exp(10 * (similarity - best[..., None]))
    match = (attention / attention.sum(-1)[..., None]) @ other.tokens
    seen = xp.concatenate([own.tokens, abs(own.tokens - match), match], -1)
    hidden = (seen.reshape(-1, seen.shape[-1]) @ weights["head.token"]).reshape(*best.shape, -1)
    hidden = (hidden + (1 - best[..., None]) * weights["head.gap"] + weights["head.token_bias"]).clip(0)
    salience = own.salience + own.padding
    share = xp.exp(salience - xp.amax(salience, -1)[:, None])
    share = share / share.sum(-1)[:, None]
    # The maximum keeps one decisive word, such as "not", from being averaged away.
    pooled = [(share[:, None, :] @ hidden)[:, 0], xp.amax(hidden + own.padding[..., None], 1)]
    return xp.concatenate(pooled, -1), (share * best).sum(-1)
