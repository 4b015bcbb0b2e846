"""Why a pair got its score."""

from collections.abc import Sequence
from typing import Any

from stsbench.datasets.normalise import Pair, normalise
from stsbench.errors import UserError
from stsbench.features.base import Matches
from stsbench.features.overlap import same_words
from stsbench.pipeline.feature_set import FeatureSet, pieces_of
from stsbench.pipeline.scorer import Scorer, checked


def explain(scorer: Scorer, first: str, second: str) -> dict[str, Any]:
    pair = (normalise(first), normalise(second))
    list(checked([(first, second)]))
    if not all(pair):
        raise UserError("A sentence is empty, so the pair has no score.")
    values = scorer.features.compute([pair])
    row = values[0, scorer.read_columns]
    base, added = scorer.regressor.contributions(row)
    matches = matches_of(scorer.all_features, [pair])[0]
    return {
        "score": float(scorer.from_values([pair], values)[0]),
        "before_clipping": float(scorer.regressor.unclipped(row[None])[0]),
        "identical": pair[0] == pair[1],
        "base": base,
        "contributions": [
            {"feature": column, "value": float(value), "contribution": float(part)}
            for column, value, part in zip(scorer.regressor.columns, row, added, strict=True)
        ],
        "contribution_method": "exact: weight × (value − the value at the base)"
        if scorer.regressor.gamma is None
        else "approximate: Shapley values from sampled feature orders, against the mean training pair",
        "matched": [[piece.first[i], piece.second[j]] for piece in matches for i, j in piece.links],
        "unmatched": {
            name: [
                word
                for piece in matches
                for place, word in enumerate(piece[side])
                if place not in {link[side] for link in piece.links}
            ]
            for side, name in ((0, "sentence1"), (1, "sentence2"))
        },
        "match_method": matches[0].method,
    }


def matches_of(features: FeatureSet, pairs: Sequence[Pair]) -> list[list[Matches]]:
    """The word partners in each pair's pieces, by the first feature that has any to show."""
    pieces = pieces_of(pairs)
    batch = features.batch(pieces.pairs)
    found = next(
        filter(None, (feature.matches(batch) for feature in features.features.values() if pairs)), None
    )
    method = "identical tokens (approximate: this run links no words itself)"
    found = found or [
        same_words(first.split(), second.split())._replace(method=method) for first, second in pieces.pairs
    ]
    grouped: list[list[Matches]] = [[] for _ in pairs]
    for owner, matches in zip(pieces.owners, found, strict=True):
        grouped[owner].append(matches)
    return grouped
