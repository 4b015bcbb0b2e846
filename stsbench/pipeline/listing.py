"""What `stsbench list` shows."""

import inspect

from stsbench.config.loading import load_config
from stsbench.datasets.dataset import dataset_names
from stsbench.evaluation.tables import Cell, Table
from stsbench.features.registry import feature_class, feature_names
from stsbench.pipeline.runs import BUNDLED, bundled_runs, trained_runs
from stsbench.resources.catalogue import catalogue
from stsbench.resources.fetching import resource_folder


def runs() -> Table:
    trained = trained_runs()
    described = {name: load_config(BUNDLED / f"{name}.yaml").values["description"] for name in bundled_runs()}
    rows: list[list[Cell]] = [
        [name, "yes" * (name in trained), described.get(name, "your own")]
        for name in dict.fromkeys([*described, *trained])
    ]
    return Table("Runs", ["Name", "Has a folder", "Description"], rows)


def datasets() -> Table:
    return _resources("Datasets", dataset_names())


def features() -> Table:
    kinds = {name: kind for name in feature_names() if (kind := feature_class(name))}
    rows: list[list[Cell]] = [
        [name, (inspect.getdoc(kind) or "").partition("\n")[0], ", ".join(kind.model_fields)]
        for name, kind in kinds.items()
    ]
    return Table("Features", ["Name", "Description", "Settings"], rows)


def resources() -> Table:
    return _resources("Resources", [name for name in catalogue() if name not in dataset_names()])


def _resources(title: str, names: list[str]) -> Table:
    entries = [catalogue()[name] for name in names]
    rows: list[list[Cell]] = [
        [one.name, one.description, one.terms, one.megabytes, "yes" * resource_folder(one.name).exists()]
        for one in entries
    ]
    return Table(title, ["Name", "Description", "Terms", "MB", "Fetched"], rows, places=2)
