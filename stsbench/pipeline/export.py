"""Export a run's features with their gold labels."""

from pathlib import Path

from stsbench.errors import UserError
from stsbench.evaluation.tables import Table, as_csv
from stsbench.pipeline.featurize import featurize
from stsbench.pipeline.runs import Run
from stsbench.pipeline.training import load_scorer
from stsbench.storage import atomic_file, write_text


def export_features(run: Run, target: Path, jobs: int | None) -> int:
    """Write a row for each labelled pair of the training and test sets, and return how many."""
    import pandas

    if target.suffix.lower() not in (".csv", ".parquet"):
        raise UserError(f"Cannot write {target}. End the name in .csv or .parquet.")
    datasets = [("train", dataset) for dataset in run.training_sets] + [
        ("test", dataset) for dataset in run.tests
    ]
    if not datasets:
        raise UserError(f"{run.name} has no training or test sets to export.")
    features = load_scorer(run, jobs=jobs).all_features if run.features.tuned else run.features
    groups = [
        dataset.rows.scored_pairs if split == "train" else features.pairs_of(dataset)
        for split, dataset in datasets
    ]
    header = ["split", "dataset", "line", "sentence1", "sentence2", "gold", *features.columns]
    records = []
    for (split, dataset), values in zip(datasets, featurize(features, groups, jobs), strict=True):
        rows = dataset.rows
        for row, columns in zip(
            rows.scored, values if split == "train" else values[rows.scored], strict=True
        ):
            records.append(
                [
                    split,
                    dataset.name,
                    rows.lines[row],
                    *rows.pairs[row],
                    float(rows.gold[row]),
                    *columns.tolist(),
                ]
            )
    if target.suffix.lower() == ".csv":
        write_text(target, as_csv(Table("Features", header, records)))
    else:
        with atomic_file(target) as scratch:
            pandas.DataFrame(records, columns=header).to_parquet(scratch, index=False)
    return len(records)
