"""List what a run's test sets share with its training data."""

from collections import defaultdict
from collections.abc import Sequence

from stsbench.datasets.dataset import Dataset
from stsbench.datasets.normalise import Pair, sentence_key
from stsbench.errors import UserError
from stsbench.evaluation.tables import Cell, Table
from stsbench.pipeline.examples import LeakFilter
from stsbench.pipeline.runs import Run
from stsbench.pipeline.training import load_scorer, seen_by

_Places = dict[
    object, list[tuple[str, bool]]
]  # where each pair or sentence is, and whether that row is dropped


def audit(run: Run, training: Sequence[Dataset] = (), tests: Sequence[Dataset] = ()) -> dict[str, Table]:
    """A summary, the shared pairs and the shared sentences. `training` and `tests` replace the run's own."""
    tests = tests or run.tests
    if not tests:
        raise UserError(f"{run.name} has no test sets. Add `test:` to its config, or name some with --test.")
    weights = seen_by(
        (load_scorer(run).all_features if run.stored else run.features).only(
            () if training else run.features.features
        )
    )
    leaks = LeakFilter(run)
    places: _Places = defaultdict(list)
    for dataset in training or run.training_sets:
        rows = dataset.rows
        for row, pair, dropped in zip(
            rows.scored, rows.scored_pairs, leaks.leaks(rows.scored_pairs), strict=True
        ):
            for key in (_pair_key(pair), *set(map(sentence_key, pair))):
                places[key].append((f"{dataset.name}:{rows.lines[row]}", bool(dropped)))
    summary: list[list[Cell]] = []
    pairs: list[list[Cell]] = []
    sentences: list[list[Cell]] = []
    for test in tests:
        rows, before = test.rows, (len(pairs), len(sentences))
        listed: set[str] = set()
        in_weights = zip(
            weights.has_pairs(rows.scored_pairs), weights.has_sentences(rows.scored_pairs), strict=True
        )
        for row, pair, (pair_seen, sides_seen) in zip(
            rows.scored, rows.scored_pairs, in_weights, strict=True
        ):
            if found := _where(places, _pair_key(pair), pair_seen):
                pairs.append([test.name, rows.lines[row], *pair, *found])
            for text, seen in zip(pair, sides_seen, strict=True):
                if (key := sentence_key(text)) not in listed and (found := _where(places, key, seen)):
                    listed.add(key)
                    sentences.append([test.name, rows.lines[row], text, *found])
        shared = (pairs[before[0] :], sentences[before[1] :])
        summary.append(
            [
                test.name,
                len(rows.scored),
                *(
                    count
                    for found in shared
                    for count in (len(found), sum(row[-1] == "yes" for row in found))
                ),
            ]
        )
    note = (
        "Labelled test pairs against labelled training pairs, ignoring order, case and punctuation. "
        f"drop_overlap is {run.config.drop_overlap}."
    )
    return {
        "pairs": Table(
            "Test pairs in the training data",
            ["Test set", "Line", "Sentence 1", "Sentence 2", "Found in", "Dropped"],
            pairs,
        ),
        "sentences": Table(
            "Test sentences in the training data",
            ["Test set", "Line", "Sentence", "Found in", "Dropped"],
            sentences,
        ),
        "summary": Table(
            f"Overlap of {run.name}",
            ["Test set", "Pairs", "Shared pairs", "Pairs dropped", "Shared sentences", "Sentences dropped"],
            summary,
            [note],
        ),
    }


def _pair_key(pair: Pair) -> tuple[str, ...]:
    return tuple(sorted(map(sentence_key, pair)))


def _where(places: _Places, key: object, in_weights: bool) -> list[str]:
    found = places.get(key, []) + [("the encoder's weights", False)] * bool(in_weights)
    names = ", ".join(name for name, _ in found[:3]) + (
        f" and {len(found) - 3} more" if len(found) > 3 else ""
    )
    return [names, "yes" if all(dropped for _, dropped in found) else "no"] if found else []
