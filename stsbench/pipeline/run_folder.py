"""Save trained models to a run folder, and load them from one."""

import os
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

import stsbench
from stsbench.config.schema import DEFAULT_SUBSET
from stsbench.datasets.overlap import Seen
from stsbench.errors import UserError, suggest
from stsbench.features.tuned import SEEN, WEIGHTS
from stsbench.models.regressor import Regressor
from stsbench.pipeline.manifest import CONFIG, FORMAT, MANIFEST, Manifest, is_run_folder, read_manifest
from stsbench.pipeline.runs import BUNDLED, Run
from stsbench.pipeline.scorer import Scorer
from stsbench.resources.catalogue import catalogue
from stsbench.resources.sources import source_digest
from stsbench.storage import atomic_folder, is_intact, recover, seal, write_json, write_text

_OWN_FILES = {MANIFEST, CONFIG, "models", "predictions", "metrics.json"}
_LIBRARIES = ("numpy", "scikit-learn", "spacy", "gensim", "nltk")


@dataclass(frozen=True)
class Trained:
    scorer: Scorer
    seen: Seen
    record: dict[str, Any]  # what it was trained on, and what fitting chose


@dataclass(frozen=True)
class RunFolder:
    run: Run

    @cached_property
    def manifest(self) -> Manifest:
        return read_manifest(self.run.folder)

    def is_current(self) -> bool:
        """Whether the folder holds this run's models. Refuses a folder that training must not replace."""
        run = self.run
        recover(run.folder)
        if not is_run_folder(run.folder):
            if run.folder.exists() and (run.folder.is_file() or any(run.folder.iterdir())):
                raise UserError(
                    f"{run.folder} exists and is not a run folder. Move it, or add --set name=OTHER."
                )
            return False
        same_models = self.manifest.fingerprint == run.fingerprint
        if self.manifest.config_path != _config_path(run) and not (same_models and self._has_config()):
            raise UserError(
                f"{run.folder} holds another config's run ({self.manifest.config_path}), and "
                f"{run.path} would "
                "replace it. "
                "Give this one another name with `name:` or --set name=OTHER, or remove that folder."
            )
        return same_models and is_intact(run.folder / "models")

    def save(self, trained: dict[str, Trained]) -> None:
        from importlib.metadata import version

        run = self.run
        distinct = list({id(model): model for model in trained.values()}.values())
        numbers = {id(model): number for number, model in enumerate(distinct)}
        with atomic_folder(run.folder) as folder:
            for number, model in enumerate(distinct):
                _save_model(model, folder / "models" / str(number))
            seal(folder / "models")
            manifest = Manifest(
                format=FORMAT,
                stsbench=stsbench.__version__,
                fingerprint=run.fingerprint,
                config_path=_config_path(run),
                models={subset: numbers[id(model)] for subset, model in trained.items()},
                training={subset: model.record for subset, model in trained.items()},
                sources={Path(source).name: source_digest(source) for source in run.features.sources},
                libraries={name: version(name) for name in _LIBRARIES},
            )
            write_json(folder / MANIFEST, manifest.model_dump())
            write_text(folder / CONFIG, self._config_text())
            for extra in (
                run.folder.iterdir() if run.folder.is_dir() else ()
            ):  # the user's own notes and files
                if extra.name not in _OWN_FILES and not extra.name.endswith(".tmp"):
                    (shutil.copytree if extra.is_dir() else shutil.copy2)(extra, folder / extra.name)

    def update_config(self) -> None:
        """Keep what changes no model, such as the description, as the config has it."""
        if not self._has_config():
            write_text(self.run.folder / CONFIG, self._config_text())

    def _has_config(self) -> bool:
        path = self.run.folder / CONFIG
        return path.is_file() and path.read_bytes() == self._config_text().encode()

    def _config_text(self) -> str:
        return yaml.safe_dump(self.run.resolved(), sort_keys=False, allow_unicode=True)

    def scorer(self, subset: str = DEFAULT_SUBSET) -> Scorer:
        run, folder = self.run, self._model_folder(subset)
        if run.stored:
            if not is_intact(run.folder / "models"):
                raise UserError(
                    f"The models in {run.folder} are damaged. "
                    "Copy the run folder again, or train its config again."
                )
            for source in run.features.sources:
                if source not in catalogue() and source_digest(source) not in self.manifest.sources.values():
                    raise UserError(
                        f"{source} has changed since {run.name} was trained. "
                        "Restore it, or train the config again."
                    )
        tuned = {
            name: feature.with_weights(folder / name / WEIGHTS)
            for name, feature in run.features.tuned.items()
        }
        return Scorer(run.features.with_tuned(tuned), Regressor.load(folder))

    def seen(self, subset: str) -> Seen:
        return Seen.load(self._model_folder(subset) / SEEN)

    def _model_folder(self, subset: str) -> Path:
        check_subset(self.run, subset)
        return self.run.folder / "models" / str(self.manifest.models[subset])


def check_subset(run: Run, subset: str) -> None:
    if subset not in (valid := {DEFAULT_SUBSET, *run.subsets}):
        raise UserError(f"{run.name} has no training subset {subset}. {suggest(subset, valid)}")


def _save_model(model: Trained, folder: Path) -> None:
    folder.mkdir(parents=True)
    model.scorer.regressor.save(folder)
    model.seen.save(folder / SEEN)
    for name, feature in model.scorer.all_features.tuned.items():
        assert feature.weights
        (folder / name).mkdir()
        shutil.copyfile(feature.weights, folder / name / WEIGHTS)
        model.seen.save(folder / name / SEEN)


def _config_path(run: Run) -> str:
    if run.path.parent == BUNDLED.resolve():
        return f"bundled:{run.path.stem}"
    same_drive = run.path.drive == run.folder.drive
    return Path(os.path.relpath(run.path, run.folder.resolve()) if same_drive else run.path).as_posix()
