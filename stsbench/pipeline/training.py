"""The train stage: tune the features that have weights, then fit a regressor for each distinct subset."""

import logging
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np

from stsbench.config.schema import DEFAULT_SUBSET, Mean, Model
from stsbench.datasets.normalise import Pair
from stsbench.datasets.overlap import Seen
from stsbench.errors import UserError
from stsbench.features.tuned import SEEN, WEIGHTS, TunedFeature
from stsbench.folders import data_folder
from stsbench.models.fitting import calibrated, fit_regressor, fixed_mean
from stsbench.pipeline.dataset_names import licensed_path
from stsbench.pipeline.examples import Examples, LeakFilter
from stsbench.pipeline.feature_set import FeatureSet, pieces_of
from stsbench.pipeline.run_folder import RunFolder, Trained, check_subset
from stsbench.pipeline.runs import Run
from stsbench.pipeline.scorer import Scorer
from stsbench.storage import cached_folder, digest, lock

log = logging.getLogger(__name__)

FEWEST_PAIRS = 3


def load_scorer(run: Run, subset: str = DEFAULT_SUBSET, jobs: int | None = None) -> Scorer:
    """The run's scorer, trained first if it must be. A run with nothing to learn writes nothing."""
    if run.stored:
        return RunFolder(run).scorer(subset)
    check_subset(run, subset)
    if not run.needs_training:
        return _as_shipped(run)
    with lock(run.folder):
        return train(run, jobs).scorer(subset)


def train(run: Run, jobs: int | None = None) -> RunFolder:
    """Bring the run's folder up to date."""
    if run.stored:
        return RunFolder(run)
    with lock(run.folder):
        if RunFolder(run).is_current():
            RunFolder(run).update_config()
        elif run.needs_training:
            RunFolder(run).save(_train_subsets(run, jobs))
        else:
            scorer = _as_shipped(run)
            RunFolder(run).save({DEFAULT_SUBSET: Trained(scorer, seen_by(scorer.all_features), {})})
    return RunFolder(run)


def fit(run: Run, examples: Examples, leaks: LeakFilter, jobs: int | None) -> Scorer:
    if len(examples) < FEWEST_PAIRS:
        names = ", ".join(dataset.name for dataset in examples.datasets)
        raise UserError(
            f"{run.name} has {len(examples)} labelled pairs to train on in {names}, once test "
            f"pairs are dropped. It needs {FEWEST_PAIRS} or more."
        )
    for dataset in examples.datasets:
        # Labels of 0 and 1, taken as out of 5, would silently teach that nothing is similar.
        if dataset.file and not dataset.file.scale and 0 < np.nanmax([0, *dataset.rows.gold]) <= 1:
            raise UserError(
                f"{dataset.file.file}: no label is above 1, so its scale is unclear. "
                f"State it in the config, as in {{file: {dataset.name}, scale: [0, 1]}}."
            )
    tuned = {name: _tune(run, name, examples, leaks, jobs) for name in run.features.tuned}
    return fit_model(run.config.model, run.features.with_tuned(tuned), examples, jobs)


def fit_model(model: Model, features: FeatureSet, examples: Examples, jobs: int | None) -> Scorer:
    if isinstance(model, Mean):
        return Scorer(features, fixed_mean(model, features.columns))
    return Scorer(
        features, fit_regressor(model, features.columns, examples.values(features, jobs), examples.gold)
    )


def recalibrate(
    run: Run, subset: str, scorer: Scorer, leaks: LeakFilter, jobs: int | None
) -> tuple[Scorer, list[Pair]]:
    """The scorer on the default subset's scale if the config asks for it, and the pairs that this used."""
    model = run.config.model
    if subset == DEFAULT_SUBSET or isinstance(model, Mean) or model.calibrate_on == "subset":
        return scorer, []
    examples = leaks.clean(Examples.of(run.subsets[DEFAULT_SUBSET]))
    values = examples.values(scorer.features, jobs)[:, scorer.read_columns]
    return replace(scorer, regressor=calibrated(scorer.regressor, values, examples.gold)), examples.pairs


def seen_by(features: FeatureSet) -> Seen:
    """What the features' own weights were trained on."""
    paths = [
        weights.with_name(SEEN)
        for feature in features.tuned.values()
        if (weights := feature.weights or feature.starting_weights())
    ]
    return Seen.union(Seen.load(path) for path in paths if path.exists())


def _as_shipped(run: Run) -> Scorer:
    assert isinstance(run.config.model, Mean)
    tuned = {
        name: feature.with_weights(weights)
        for name, feature in run.features.tuned.items()
        if (weights := feature.starting_weights())
    }
    features = run.features.with_tuned(tuned)
    return Scorer(features, fixed_mean(run.config.model, features.columns))


def _train_subsets(run: Run, jobs: int | None) -> dict[str, Trained]:
    log.info("Training %s.", run.name)
    if run.left_out:
        log.info(
            "Left out, as it cannot be downloaded: %s. "
            "If you hold it, put its STS.input and STS.gs files in %s.",
            ", ".join(run.left_out),
            licensed_path(run.left_out[0]).parent,
        )
    leaks = LeakFilter(run)
    if dropped := leaks.leaks(Examples.of(run.training_sets).pairs).sum():
        how = "share a sentence with" if run.config.drop_overlap == "sentences" else "also occur in"
        log.info("Dropped %d training pairs that %s a test set.", dropped, how)
    models: dict[str, Trained] = {}
    for subset, datasets in run.subsets.items():
        if (key := run.data_key(subset)) not in models:
            every = Examples.of(datasets)
            examples = leaks.clean(every)
            scorer, also_seen = recalibrate(run, subset, fit(run, examples, leaks, jobs), leaks, jobs)
            record = {
                "pairs": len(examples),
                "dropped": len(every) - len(examples),
                "columns": scorer.regressor.columns,
                **scorer.regressor.chosen,
            }
            models[key] = Trained(
                scorer,
                Seen.union([Seen.of(examples.pairs + also_seen), seen_by(scorer.all_features)]),
                record,
            )
    return {subset: models[run.data_key(subset)] for subset in run.subsets}


def _tune(run: Run, name: str, examples: Examples, leaks: LeakFilter, jobs: int | None) -> TunedFeature:
    """Weights are cached by what they learn from, so that a change to the regressor does not repeat them."""
    feature = run.features.tuned[name]
    pairs, gold, seen = (
        examples.pairs,
        examples.gold,
        [Seen.of(examples.pairs), seen_by(run.features.only([name]))],
    )
    if run.teacher and run.config.distil:
        from stsbench.pipeline.distil import lessons

        folder = train(run.teacher, jobs)
        seen.append(folder.seen(DEFAULT_SUBSET))
        if np.isin(seen[-1].pairs, leaks.tested.pairs).any():
            raise UserError(
                f"The teacher {run.teacher.name} was trained on pairs that {run.name} is tested on. "
                "Add those test sets to the teacher's."
            )
        taught = lessons(run.config.distil, folder.scorer(), examples, leaks, jobs)
        pairs, gold = pairs + taught.pairs, np.concatenate([gold, taught.scores])
        seen.append(taught.seen)
    key = digest(run.features.key(name), pairs, gold.round(4).tolist())
    checkpoint = data_folder() / "checkpoints" / key

    def build(folder: Path) -> None:
        from safetensors.numpy import save

        log.info("Fine-tuning %s on %d pairs.", name, len(pairs))
        pieces = pieces_of(pairs)
        (folder / WEIGHTS).write_bytes(save(feature.fit(pieces.pairs, gold[pieces.owners], checkpoint)))
        Seen.union(seen).save(folder / SEEN)

    weights = cached_folder(data_folder() / "weights" / key, build) / WEIGHTS
    shutil.rmtree(checkpoint, ignore_errors=True)
    return feature.with_weights(weights)
