"""Open a run from a YAML path, a bundled name or a trained folder, and resolve the names in its config."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from stsbench.config.loading import ConfigFile, Place, load_config
from stsbench.config.schema import DEFAULT_SUBSET, Entry, Mean, RunConfig
from stsbench.datasets.dataset import Dataset
from stsbench.errors import UserError, suggest
from stsbench.features.base import Feature
from stsbench.features.registry import feature_class, feature_names
from stsbench.folders import runs_folder
from stsbench.pipeline.dataset_names import entry_of, file_dataset, find_datasets, is_missing
from stsbench.pipeline.feature_set import FeatureSet
from stsbench.pipeline.manifest import CONFIG, is_run_folder, read_manifest
from stsbench.storage import digest, recover

_PACKAGE = Path(__file__).parents[1]
# A wheel carries configs/ inside the package.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent / "configs"


@dataclass(frozen=True)
class Run:
    name: str
    config: RunConfig
    features: FeatureSet
    subsets: dict[str, list[Dataset]]
    tests: list[Dataset]
    left_out: list[str]  # licensed datasets that the user has not supplied
    folder: Path
    path: Path  # of the config
    stored: bool  # opened as a trained folder, and so never retrained

    @property
    def needs_training(self) -> bool:
        return bool(self.subsets)

    @property
    def training_sets(self) -> list[Dataset]:
        return list(dict.fromkeys(dataset for datasets in self.subsets.values() for dataset in datasets))

    def subset_for(self, test: str) -> str:
        return test if test in self.subsets else DEFAULT_SUBSET

    @cached_property
    def teacher(self) -> "Run | None":
        if not self.config.distil or self.stored:
            return None
        beside = self.path.parent / self.config.distil.teacher
        teacher = open_run(beside if beside.exists() else self.config.distil.teacher)
        if teacher.config.distil and not teacher.stored:
            raise UserError(
                f"{self.path}: the teacher {teacher.name} has a teacher itself. "
                "Train it, and name its run folder."
            )
        return teacher

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that the trained models depend on."""
        if self.stored:
            return read_manifest(self.folder).fingerprint
        return digest(
            {name: self.features.key(name) for name in self.features.features},
            self.config.model.model_dump(),
            {name: self.data_key(name) for name in self.subsets},
        )

    def data_key(self, subset: str) -> str:
        """A hash of the pairs that a subset trains on, found without reading the corpora."""
        overlap, distil = self.config.drop_overlap, self.config.distil
        return digest(
            [dataset.digest for dataset in self.subsets[subset]],
            overlap != "none" and [overlap, sorted(test.digest for test in self.tests)],
            distil and self.teacher and [distil.model_dump(exclude={"teacher"}), self.teacher.fingerprint],
        )

    def resolved(self) -> dict[str, Any]:
        """The config with every default, override, pattern and path spelled out."""
        names = [next(iter(entry)) for entry in self.config.features]
        features = self.features.features.values()
        return self.config.model_dump(mode="json", exclude_none=True) | {
            "features": [
                {name: feature.model_dump(mode="json")} for name, feature in zip(names, features, strict=True)
            ],
            "train": {name: list(map(entry_of, datasets)) for name, datasets in self.subsets.items()},
            "test": list(map(entry_of, self.tests)),
        }


def bundled_runs() -> list[str]:
    return sorted(path.stem for path in BUNDLED.glob("*.yaml"))


def trained_runs() -> list[str]:
    return sorted(folder.name for folder in runs_folder().glob("[!.]*") if is_run_folder(folder))


def open_run(reference: str | Path, overrides: Sequence[str] = ()) -> Run:
    path = Path(reference).expanduser()
    if isinstance(reference, str) and reference in bundled_runs():
        return _from_config(BUNDLED / f"{reference}.yaml", overrides)
    if path.is_file():
        return _from_config(path, overrides)
    for folder in (path.absolute(), runs_folder() / path) if path.name else (path.absolute(),):
        recover(folder)
        if is_run_folder(folder):
            if overrides:
                raise UserError(
                    f"{folder} is already trained, so --set cannot change it. Name its config instead."
                )
            return _from_folder(folder.resolve())
    raise UserError(
        f"{reference} is not a config file, a trained run's folder or a bundled run. "
        f"{suggest(str(reference), {*bundled_runs(), *trained_runs()})}"
    )


def _from_folder(folder: Path) -> Run:
    read_manifest(folder)  # a newer format is refused before its config can be misread
    file = load_config(folder / CONFIG)
    config = file.validate(RunConfig, file.values)

    def datasets(entries: list[Entry]) -> list[Dataset]:
        # Scoring needs none of these, so a file that is not on this machine is no error yet.
        return [
            file_dataset(entry) if not isinstance(entry, str) else _find(file, ["test"], entry, folder)[0]
            for entry in entries
        ]

    subsets = {name: datasets(subset.include) for name, subset in config.train.items()}
    features = _features(file, config, {"folder": folder, "stored": True})
    return Run(
        folder.name, config, features, subsets, datasets(config.test), [], folder, file.path, stored=True
    )


def _from_config(path: Path, overrides: Sequence[str]) -> Run:
    file = load_config(path, overrides)
    config = file.validate(RunConfig, file.values)

    def home(key: str) -> Path:
        """Paths are relative to the config, except those that --set gives a bundled one."""
        overridden = any(override.partition(".")[0] == key for override in file.overridden)
        return Path() if overridden and path.parent == BUNDLED else path.parent

    def datasets(place: Place, entries: Sequence[Entry]) -> list[Dataset]:
        found = (
            dataset
            for number, entry in enumerate(entries)
            for dataset in _find(file, [*place, number], entry, home(str(place[0])))
        )
        return list(dict.fromkeys(found))

    subsets = {}
    for name, subset in config.train.items():
        excluded = {dataset.name for dataset in datasets(["train", name, "exclude"], subset.exclude)}
        subsets[name] = [
            dataset for dataset in datasets(["train", name], subset.include) if dataset.name not in excluded
        ]
    tests = datasets(["test"], config.test)
    left_out = sorted(
        {dataset.name for group in (*subsets.values(), tests) for dataset in group if is_missing(dataset)}
    )
    subsets = {
        name: [dataset for dataset in group if not is_missing(dataset)] for name, group in subsets.items()
    }
    tests = [dataset for dataset in tests if not is_missing(dataset)]
    name = config.name or path.stem.lstrip(".") or "run"
    features = _features(file, config, {"folder": home("features")})
    run = Run(
        name, config, features, subsets, tests, left_out, runs_folder() / name, path.resolve(), stored=False
    )
    _check(file, run)
    return run


def _find(file: ConfigFile, place: Place, entry: Entry, folder: Path) -> list[Dataset]:
    try:
        return find_datasets(entry, folder)
    except LookupError as unknown:
        raise file.error(place, str(unknown)) from None


def _features(file: ConfigFile, config: RunConfig, context: dict[str, Any]) -> FeatureSet:
    features: dict[str, Feature] = {}
    kinds = []
    for number, entry in enumerate(config.features):
        ((name, settings),) = entry.items()
        if not (kind := feature_class(name)):
            raise file.error(["features", number, name], f"unknown feature. {suggest(name, feature_names())}")
        kinds.append(name)
        label = name if kinds.count(name) == 1 else f"{name}_{kinds.count(name)}"
        features[label] = file.validate(kind, settings, ["features", number, name], context)
    return FeatureSet(features, config.preprocess)


def _check(file: ConfigFile, run: Run) -> None:
    """The faults that lie between a config's blocks."""
    model, features = run.config.model, run.features.features
    key, named = (
        ("weights", list(model.weights))
        if isinstance(model, Mean)
        else ("best_column_of", model.best_column_of)
    )
    for name in named:
        if name not in features:
            raise file.error(
                ["model", key], f"{name} is not among this run's features. {suggest(name, features)}"
            )
    tests = [test.name for test in run.tests]
    if repeated := [name for name in tests if tests.count(name) > 1]:
        raise file.error(
            ["test"],
            f"two test sets are named {repeated[0]}. Name one, as in {{file: {repeated[0]}, name: other}}.",
        )
    for name, datasets in run.subsets.items():
        if not datasets:
            raise file.error(["train", name], "this subset has no datasets.")
        if name not in (DEFAULT_SUBSET, *tests) and not any(
            key.startswith("test") for key in file.overridden
        ):
            raise file.error(
                ["train", name],
                f"a subset is named `default` or after a test set. {suggest(name, [DEFAULT_SUBSET, *tests])}",
            )
    untrained = [feature for feature in run.features.tuned.values() if not feature.starting_weights()]
    if DEFAULT_SUBSET not in run.subsets and (
        run.subsets or untrained or run.config.distil or not isinstance(model, Mean)
    ):
        raise file.error(
            ["train"], "this run needs training data. Add it, as in `train: {default: [pairs.tsv]}`."
        )
    if run.config.distil and not run.features.tuned:
        raise file.error(
            ["distil"],
            "only a feature with weights of its own, such as bi_encoder, can learn from a teacher.",
        )
