import json
import math
import shutil
from pathlib import Path

import pandas
import pytest

import stsbench

from support import CLEAN, PAIRS, ROOT, numbered_pairs, write, write_pairs


def append(name, text):
    write(name, Path(name).read_text() + text)


def test_each_stage_brings_the_earlier_ones_up_to_date(cli):
    assert cli("predict", "example").out.strip().endswith("predictions/example/test.txt")
    assert len(Path("runs/example/predictions/example/test.txt").read_text().splitlines()) == 10
    for stage in ("download", "preprocess", "featurize", "train", "predict", "evaluate", "run"):
        result = cli(stage, "example")
        assert result.code == 0
        assert "Computing" not in result.err and "Training" not in result.err
    assert (
        json.loads(Path("runs/example/metrics.json").read_text())["weighted_pearson"]
        == stsbench.run("example")["weighted_pearson"]
        > 0.5
    )


def test_changing_alpha_refits_and_nothing_else(cli, config):
    before = cli("run", config())
    after = cli("run", config(model={"alpha": 50}))
    assert after.err == "Training mine.\n"
    assert after.out != before.out


def test_changing_a_setting_recomputes_that_feature_alone(cli, config):
    cli("run", config())
    messages = cli("run", config(features=["token_cosine", {"char_ngrams": {"n": [2]}}])).err
    assert "Computing char_ngrams for" in messages and "token_cosine" not in messages


def test_editing_a_data_file_is_noticed_and_touching_it_is_not(cli, config):
    cli("run", config())
    Path("train.tsv").touch()
    assert cli("run", "mine.yaml").err == ""
    append("train.tsv", "one more\tpair here\t1\n")
    assert "Training" in cli("run", "mine.yaml").err
    append("test.tsv", "and one\tto test\t1\n")
    assert cli("run", "mine.yaml", "--format", "json").json["mine"]["n"] == 11


def test_runs_share_annotations_and_features(cli, config, annotator):
    assert "Annotating 76 sentences" in cli("preprocess", config("one", features=["word_ngrams"])).err
    cli("run", "one.yaml")
    messages = cli("run", config("two", features=["word_ngrams", "count_differences"])).err
    assert "Annotating" not in messages and "word_ngrams" not in messages


def test_test_pairs_are_dropped_from_training_even_if_unscored(cli, config):
    config()
    append("test.tsv", "the TRAIN departs at midday\tThe train leaves at noon!\t\n")
    assert "Dropped 1 training pairs" in cli("run", "mine.yaml").err
    assert json.loads(Path("runs/mine/run.json").read_text())["training"]["default"]["pairs"] == 27
    assert len(Path("runs/mine/predictions/test.tsv.txt").read_text().splitlines()) == 11


def test_labels_from_0_to_1_need_a_stated_scale(cli, config):
    write_pairs("binary.tsv", [("a b", "a b c", 1), ("d e", "f g", 0), ("h i", "h i j", 1)])
    result = cli("train", config(train=["binary.tsv"]))
    assert result.code == 2 and "scale: [0, 1]" in result.err
    stated = config(train=[{"file": "binary.tsv", "scale": [0, 1]}])
    assert cli("predict", stated, "-i", "binary.tsv", "--scores-only").scores == pytest.approx(
        [5, 0, 5], abs=0.01
    )


def test_one_model_for_each_distinct_subset(cli, config):
    write_pairs("backwards.tsv", [("a b", "a b c", 0), ("d e", "f g", 5), ("h i", "h j k", 3)])
    write_pairs("other.tsv", [("x y", "x z", 1), ("x y", "z w", 2)])
    train = {"default": ["train.tsv"], "test.tsv": ["backwards.tsv"], "other.tsv": ["train.tsv"]}
    run = config(train=train, test=["test.tsv", "other.tsv"])
    datasets = cli("run", run, "--format", "json").json["mine"]["datasets"]
    assert json.loads(Path("runs/mine/run.json").read_text())["models"] == {
        "default": 0,
        "test.tsv": 1,
        "other.tsv": 0,
    }
    assert datasets["test.tsv"]["pearson"] < 0
    staged = [float(line) for line in Path("runs/mine/predictions/test.tsv.txt").read_text().split()]
    assert cli(
        "predict", run, "-i", "test.tsv", "--scores-only", "--subset", "test.tsv"
    ).scores == pytest.approx(staged, abs=1e-4)
    assert cli("predict", run, "-i", "test.tsv", "--scores-only").scores != pytest.approx(staged, abs=1e-4)


def test_the_api_gives_the_commands_scores(cli):
    scorer = stsbench.load("example")
    expected = cli("predict", "example", "-i", CLEAN, "--scores-only").scores
    assert scorer.score(PAIRS) == scorer.score(pandas.DataFrame(PAIRS)) == pytest.approx(expected, abs=1e-4)
    assert math.isnan(scorer.score([("a", None)])[0])
    assert scorer.score([]) == []
    with pytest.raises(stsbench.UserError, match="list of pairs"):
        scorer.score(("ab", "cd"))


def test_scoring_a_file_creates_nothing(cli):
    assert cli("predict", "baseline", "-i", CLEAN).code == 0
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("run", ["baseline", "example"])  # threads, and processes
def test_workers_keep_the_order(cli, run):
    pairs = write_pairs("pairs.tsv", numbered_pairs(3000))
    assert (
        cli("predict", run, "-i", pairs, "--jobs", 2).out == cli("predict", run, "-i", pairs, "--jobs", 1).out
    )


def test_a_run_folder_can_be_moved_without_its_data(cli, config):
    expected = cli("predict", config(model={"type": "svr"}), "-i", CLEAN).out
    shutil.move("runs/mine", "moved")
    shutil.rmtree("data")
    Path("train.tsv").unlink()
    assert cli("predict", "moved", "-i", CLEAN).out == expected
    assert not Path("data").exists()


def test_a_newer_format_is_refused(cli):
    cli("train", "example")
    write("runs/example/run.json", '{"format": 99}')
    for run in ("runs/example", "example"):
        result = cli("predict", run, "-i", CLEAN)
        assert result.code == 2 and "format 99" in result.err


def test_two_configs_of_one_name_do_not_overwrite_each_other(cli, config):
    cli("train", config())
    before = Path("runs/mine/run.json").read_text()
    result = cli("train", config("other/mine", model={"alpha": 9}, train=["../train.tsv"], test=[]))
    assert result.code == 2 and "name" in result.err
    assert Path("runs/mine/run.json").read_text() == before


def test_nor_do_two_that_differ_only_in_their_test_sets(cli, config):
    untrained = {"model": {"type": "mean"}, "train": []}
    cli("run", config(**untrained))
    assert cli("run", config("other/mine", test=["../train.tsv"], **untrained)).code == 2


def test_retraining_keeps_the_users_own_files(cli, config):
    cli("train", config())
    write("runs/mine/notes.txt", "mine")
    cli("train", config(model={"alpha": 2}))
    assert Path("runs/mine/notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    "folder",
    sorted((ROOT / "tests" / "fixtures").glob("format-*/*")),
    ids=lambda path: f"{path.parent.name}/{path.name}",
)
def test_stored_runs_keep_their_scores(cli, request, folder):
    """These folders are never regenerated: every later release must open them."""
    if folder.name in ("dlscu", "dtsim"):
        request.getfixturevalue("lexicons")
    expected = [float(line) for line in (folder / "expected.txt").read_text().split()]
    assert cli("predict", folder, "-i", CLEAN, "--scores-only").scores == pytest.approx(expected, abs=0.02)
