"""From the names, patterns and paths in a config to datasets."""

from fnmatch import fnmatchcase
from pathlib import Path

from stsbench.config.schema import LabelledFile
from stsbench.datasets.dataset import Dataset, dataset_names
from stsbench.errors import suggest
from stsbench.folders import data_folder, existing_file

# The papers train on these, but their owners do not allow a download.
LICENSED = {"sts2012/msrvid": "STS.input.MSRvid.txt", "sts2013/smt": "STS.input.SMT.txt"}


def licensed_path(name: str) -> Path:
    return data_folder() / "corpora" / LICENSED[name]


def find_datasets(entry: str | LabelledFile, folder: Path) -> list[Dataset]:
    """Raises LookupError, with the nearest names, if `entry` stands for nothing."""
    if isinstance(entry, str):
        pattern = entry.lower()
        names = [
            name
            for name in [*dataset_names(), *LICENSED]
            if fnmatchcase(name, pattern) or name.startswith(f"{pattern}/")
        ]
        if names:
            return [
                Dataset(
                    name, LabelledFile(file=str(licensed_path(name)), name=name) if name in LICENSED else None
                )
                for name in names
            ]
        entry = LabelledFile(file=entry)
    if not (path := existing_file(entry.file, folder)):
        raise LookupError(
            f"{entry.file} is not a dataset, and there is no file {folder / entry.file}. "
            f"{suggest(entry.file, dataset_names())}"
        )
    return [file_dataset(entry.model_copy(update={"file": str(path)}))]


def file_dataset(entry: LabelledFile) -> Dataset:
    return Dataset(entry.name or Path(entry.file).name, entry)


def is_missing(dataset: Dataset) -> bool:
    return dataset.name in LICENSED and dataset.file is not None and not Path(dataset.file.file).exists()


def entry_of(dataset: Dataset) -> str | dict[str, object]:
    """The dataset as a config names it."""
    return dataset.file.model_dump(mode="json", exclude_defaults=True) if dataset.file else dataset.name
