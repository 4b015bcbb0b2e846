"""Train, export and reload a tiny model of each kind."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import stsbench
from stsbench.neural.checkpoint import load_checkpoint
from stsbench.neural.runtime import Encoder

from support import CLEAN, PAIRS

KINDS = ["bi_encoder", "cross_encoder"]
IDS = [1, *range(4, 60), 2]  # long enough for DeBERTa's far distances to share buckets


@pytest.fixture
def tiny(config, tiny_models):
    def write(kind, name="mine", epochs=30, **values):
        feature = {"base": tiny_models[kind], "epochs": epochs, "learning_rate": 5e-3, "batch_size": 14}
        return config(name, features=[{kind: feature}], model={"type": "mean"}, **values)

    return write


@pytest.fixture
def float32(monkeypatch):
    monkeypatch.setattr("stsbench.neural.training.transformer._has_bfloat16", lambda device: False)


@pytest.mark.parametrize("kind", KINDS)
def test_both_forms_of_the_network_match_transformers(tiny_models, float32, kind):
    import torch
    from transformers import AutoModel, AutoModelForSequenceClassification

    from stsbench.neural.training.transformer import Transformer

    base, model_type = tiny_models[kind], "bert" if kind == "bi_encoder" else "deberta-v2"
    with torch.no_grad():
        hidden = (
            AutoModel.from_pretrained(Path(base).parent)(torch.tensor([IDS])).last_hidden_state[0].numpy()
        )
        ours = (
            Transformer(load_checkpoint(base, model_type), {})([IDS, IDS + IDS])[0][0, : len(IDS)]
            .cpu()
            .numpy()
        )
        if kind == "bi_encoder":
            expected = hidden.mean(0) / np.linalg.norm(hidden.mean(0))
        else:
            logits = AutoModelForSequenceClassification.from_pretrained(Path(base).parent)(
                torch.tensor([IDS])
            ).logits
            expected = logits.numpy() @ [-0.1, 0.2, -0.1]
    assert ours == pytest.approx(hidden[: len(ours)], abs=1e-4)
    ((_, outputs),) = Encoder(base, model_type, None, "cpu").run([IDS])
    assert outputs[0].ravel() == pytest.approx(expected, abs=2e-3)


@pytest.mark.parametrize("kind", KINDS)
def test_train_export_and_reload_without_pytorch(cli, process, tiny, kind):
    run = tiny(kind)
    assert (
        cli("evaluate", run, "--test", "train.tsv", "--format", "json").json["mine"]["weighted_pearson"] > 0.8
    )
    expected = cli("predict", run, "-i", CLEAN, "--scores-only").scores
    shutil.move("runs/mine", "moved")
    shutil.rmtree("data")
    assert (
        process(
            "predict", "moved", "-i", CLEAN, "--scores-only", before="import sys; sys.modules['torch'] = None"
        ).scores
        == expected
    )
    scorer = stsbench.load("moved")
    assert [scorer.score([pair[::-1]])[0] for pair in PAIRS] == pytest.approx(expected, abs=1e-3)
    assert scorer.explain(*PAIRS[0])["score"] == pytest.approx(expected[0], abs=1e-4)


def test_without_pytorch_the_error_gives_the_install_command(process, tiny):
    result = process("train", tiny("cross_encoder"), before="import sys; sys.modules['torch'] = None")
    assert result.code == 2 and "pip install" in result.err and "[train]" in result.err


@pytest.mark.parametrize("kind", KINDS)
def test_a_resumed_training_gives_the_same_weights(cli, tiny, monkeypatch, kind):
    from stsbench.neural.training import loop

    weights = Path(f"runs/mine/models/0/{kind}/weights.safetensors")
    cli("train", tiny(kind, epochs=3))
    whole = weights.read_bytes()
    shutil.rmtree("data")
    shutil.rmtree("runs")
    save = loop._save

    def save_and_stop(folder, step, *state):
        save(folder, step, *state)
        if step == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(loop, "_save", save_and_stop)
    assert cli("train", "mine.yaml").code == 130
    assert "Resuming from step 3 of 6" in cli("train", "mine.yaml").err
    assert weights.read_bytes() == whole


def test_a_change_to_the_regressor_does_not_repeat_fine_tuning(cli, tiny):
    cli("train", tiny("bi_encoder", epochs=1))
    result = cli("train", "mine.yaml", "--set", "model={type: ridge}")
    assert result.code == 0 and "Fine-tuning" not in result.err


def test_distillation_adds_pairs_but_no_test_sentence(cli, config, tiny, lexicons, minilm, monkeypatch):
    from stsbench.features.encoders import BiEncoder

    taught, fit = [], BiEncoder.fit
    monkeypatch.setattr(
        BiEncoder, "fit", lambda self, pairs, *rest: taught.extend(pairs) or fit(self, pairs, *rest)
    )
    teacher = config("teacher")
    with Path("train.tsv").open("a") as file:
        file.write("The film starts at eight.\tAn unscored partner.\t\nTea is hot.\tThe tea is warm.\t\n")
    distil = {
        "teacher": teacher,
        "neighbours": 5,
        "minimal_pairs": 40,
        "questions": 5,
        "wordnet_examples": 20,
    }
    assert cli("train", tiny("bi_encoder", epochs=1, distil=distil)).code == 0
    assert ("Tea is hot.", "The tea is warm.") in taught and len(taught) > 28 + 40
    assert not any("The film starts at eight." in pair for pair in taught)


def test_a_teacher_that_saw_the_test_set_is_refused(cli, config, tiny):
    teacher = config("teacher", train=["train.tsv", "test.tsv"], test=[])
    result = cli("train", tiny("bi_encoder", distil={"teacher": teacher}))
    assert result.code == 2 and "teacher" in result.err


def test_a_team_fine_tunes_default_on_its_own_scale(cli, config, minilm):
    """This team calls everything unrelated, on a scale to 100."""
    config()
    rows = [line.split("\t")[:2] for line in Path("train.tsv").read_text().splitlines()[1:9]]
    Path("team.tsv").write_text("".join(f"{a}\t{b}\t10\n" for a, b in rows))
    feature = {"bi_encoder": {"start": "shipped", "epochs": 8, "learning_rate": 1e-3}}
    run = config(features=[feature], model={"type": "mean"}, train=[{"file": "team.tsv", "scale": [0, 100]}])
    before, after = (
        np.mean(cli("predict", name, "-i", "team.tsv", "--scores-only").scores) for name in ("default", run)
    )
    assert before > 4 and after < 2
    assert json.loads(Path("runs/mine/run.json").read_text())["training"]["default"]["pairs"] == 8
