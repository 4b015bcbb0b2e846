"""The commands that measure and explain."""

from pathlib import Path

import pandas
import pytest
from scipy import stats

from support import EXAMPLE, write, write_pairs


def test_the_official_scorer(cli):
    files = (
        "--gold",
        write("gold.txt", "1\n\n2\n5\n4\n"),
        "--system",
        write("system.txt", "1.5\t100\njunk\n1 90\n4\n4.5\n"),
    )
    assert (
        cli("evaluate", *files).out == f"Pearson: {stats.pearsonr([1, 2, 5, 4], [1.5, 1, 4, 4.5])[0]:.5f}\n"
    )


def test_a_short_system_file_is_refused_with_both_counts(cli):
    result = cli(
        "evaluate", "--gold", write("gold.txt", "1\n2\n3\n"), "--system", write("system.txt", "1\n2\n")
    )
    assert result.code == 2 and "has 2 lines" in result.err and "has 3" in result.err


def test_constant_scores_are_undefined_with_the_cause(cli):
    files = ("--gold", write("gold.txt", "1\n2\n3\n"), "--system", write("system.txt", "0.1\n0.1\n0.1\n"))
    assert cli("evaluate", *files).out == "Pearson: undefined (the system's scores are all the same)\n"
    result = cli("evaluate", *files, "--format", "json").json["system.txt"]
    assert (
        result["weighted_pearson"] is None and "all the same" in result["datasets"]["gold.txt"]["undefined"]
    )


def test_outside_predictions_get_the_paired_test(cli):
    backwards = write("backwards.txt", "".join(f"{number}\n" for number in range(10)))
    results = cli(
        "evaluate",
        "example",
        "--system",
        backwards,
        "--system",
        "runs/example/predictions",
        "--format",
        "json",
    ).json
    assert results["backwards.txt"]["comparison"]["p_holm"] < 0.01
    assert results["runs/example/predictions"]["comparison"]["p_holm"] == 1


@pytest.mark.parametrize("form", ["table", "csv", "markdown", "latex"])
def test_every_format_has_the_figures_and_the_signature(cli, config, form):
    runs = ("example", config())
    result = cli("evaluate", *runs, "--format", "json").json["example"]
    text = cli("evaluate", *runs, "--format", form).out
    assert str(result["pooled_spearman"])[:5] in text and result["signature"].split("|")[1] in text


def test_agreement(cli, config):
    (row,) = cli(
        "evaluate", "example", config(features=["token_cosine"]), "--agreement", "--format", "json"
    ).json
    scores = [pandas.read_csv(path, header=None)[0] for path in Path("runs").rglob("*test*.txt")]
    assert row["Pearson"] == pytest.approx(stats.pearsonr(*scores)[0])


def test_another_test_set_needs_no_retraining_and_overlap_is_marked(cli):
    cli("train", "example")
    result = cli("evaluate", "example", "--test", EXAMPLE / "train.tsv")
    assert "Training" not in result.err
    assert "trained on 28 of the 28 pairs" in result.out


def test_ablation_equals_runs_with_those_features(cli, config):
    rows = {row["Features"]: row["weighted"] for row in cli("ablate", config(), "--format", "json").json}
    alone = cli("run", config("alone", features=["char_ngrams"]), "--format", "json").json["alone"][
        "weighted_pearson"
    ]
    assert rows["only char_ngrams"] == rows["without token_cosine"] == pytest.approx(alone)
    assert rows["all features"] != pytest.approx(alone)


def test_cross_validation_selects_inside_the_folds(cli, config):
    """The labels are noise. Choosing among 40 columns on all the data would seem to predict them."""
    import numpy as np

    random = np.random.default_rng(1)
    write_pairs(
        "noise.tsv",
        [
            (*("".join(random.choice(list("ab"), 60)) for _ in range(2)), random.integers(6))
            for _ in range(40)
        ],
    )
    run = config(
        features=[{"char_ngrams": {"n": list(range(1, 15))}}],
        model={"select": "correlation", "standardise": True},
        train=["noise.tsv"],
    )
    assert cli("train", run, "--cv", 10, "--format", "json").json[0]["Pearson"] < 0.2


def test_a_sweep_ranks_by_cross_validation_and_scores_no_test_set(cli, config):
    rows = cli(
        "sweep",
        config(),
        "--over",
        "features.char_ngrams.n=[1],[3, 4]",
        "--over",
        "model.alpha=0.1,9",
        "--format",
        "json",
    ).json
    assert len(rows) == 4 and rows[0]["Pearson"] == max(row["Pearson"] for row in rows)
    best = [
        "--set",
        f"features.char_ngrams.n={rows[0]['features.char_ngrams.n']}",
        "--set",
        f"model.alpha={rows[0]['model.alpha']}",
    ]
    assert not Path("runs").exists()
    assert (
        cli("train", "mine.yaml", "--cv", 5, *best, "--format", "json").json[0]["Pearson"]
        == rows[0]["Pearson"]
    )


def test_a_sweep_refuses_the_test_set_under_any_name(cli, config):
    result = cli(
        "sweep",
        config(),
        "--over",
        "model.alpha=1,2",
        "--dev",
        write("copy.tsv", Path("test.tsv").read_text()),
    )
    assert result.code == 2 and "test set" in result.err


@pytest.mark.parametrize("name", ["features.csv", "features.parquet"])
def test_feature_export(cli, name):
    cli("featurize", "example", "-o", name)
    table = (pandas.read_csv if name.endswith("csv") else pandas.read_parquet)(name)
    assert table.groupby("split").size().to_dict() == {"train": 28, "test": 10}
    assert table.loc[0, ["gold", "token_cosine"]].tolist() == pytest.approx([5, 3 / 5])


def test_audit_lists_pairs_and_sentences_and_keeps_text_inert(cli, config):
    config()
    write_pairs(
        "test.tsv",
        [
            ("the train departs at MIDDAY", "The train leaves at noon!", 5),
            ("[red]New\x1b.[/red]", "She bought a new bicycle", 1),
        ],
    )
    write("train.tsv", Path("train.tsv").read_text() + "[red]New.[/red]\tOld.\t1\n")
    found = cli("audit", "mine.yaml", "--format", "json").json
    assert [(row["Line"], row["Found in"], row["Dropped"]) for row in found["pairs"]] == [
        (1, "train.tsv:2", "yes")
    ]
    assert [row["Dropped"] for row in found["sentences"]] == ["yes", "yes", "no", "no"]
    text = cli("audit", "mine.yaml").out
    assert "[red]New" in text and "\x1b" not in text


def test_ridge_contributions_add_up_to_the_score_that_predict_gives(cli):
    pair = ("The dog sleeps here", "The dog runs")
    found = cli("explain", *pair, "--run", "example", "--format", "json").json
    assert found["base"] + sum(part["contribution"] for part in found["contributions"]) == pytest.approx(
        found["before_clipping"]
    )
    assert [round(found["score"], 4)] == cli(
        "predict", "example", "-i", write_pairs("pair.tsv", [pair]), "--scores-only"
    ).scores
    assert (found["matched"], found["unmatched"]) == (
        [["The", "The"], ["dog", "dog"]],
        {"sentence1": ["sleeps", "here"], "sentence2": ["runs"]},
    )
    assert "No partner in B: runs" in cli("explain", *pair, "--run", "example").out
