"""The figures in the docs, on the real data."""

import runpy
from pathlib import Path

import pytest

import stsbench
from stsbench.pipeline.runs import open_run
from stsbench.pipeline.stages import needed_resources

from support import ROOT, documented, write_pairs

pytestmark = [pytest.mark.reproduction, pytest.mark.xdist_group("reproduction")]

PAPERS = [f"{system}-run{number}" for system in ("dlscu", "dtsim") for number in (1, 2, 3)]


@pytest.fixture
def prepare(tmp_path_factory, monkeypatch, need):
    """These tests share their data and runs, as a user's commands would."""
    for name in ("DATA", "RUNS"):
        monkeypatch.setenv(f"STSBENCH_{name}", str(tmp_path_factory.getbasetemp() / name.lower()))
    return lambda run: need(*needed_resources(open_run(run)))


def test_the_baseline_is_the_official_one(prepare):
    prepare("baseline")
    result = stsbench.run("baseline")
    assert [round(one["pearson"], 5) for one in result["datasets"].values()] == [
        0.41133,
        0.54073,
        0.69601,
        0.82615,
        0.03844,
    ]
    assert round(result["weighted_pearson"], 5) == 0.51334


@pytest.mark.parametrize("run", PAPERS)
def test_the_papers_runs(prepare, run):
    prepare(run)
    result = stsbench.run(run)
    assert result["weighted_pearson"] == pytest.approx(documented("results.md", run, "Weighted"), abs=0.003)
    assert result["contaminated"] == 0
    unrelated = [
        ("A man is slicing an onion.", "The stock market fell sharply."),
        ("She plays the violin.", "Floods closed three roads in Wales."),
    ]
    for subset in open_run(run).subsets:
        scorer = stsbench.load(run, subset=subset)
        same, wordless, *others = scorer.score([("A dog runs.", "A dog runs."), ("It is.", "?!"), *unrelated])
        assert same >= 4 and 0 <= wordless <= 5 and max(others) <= 1.5


@pytest.mark.parametrize("run", ["dlscu-run1", "dtsim-run3"])
def test_explain_predict_and_the_stage_agree(cli, prepare, run):
    prepare(run)
    test = open_run(run).tests[0]
    staged = float(Path(cli("predict", run).out.split()[0]).read_text().split()[0])
    found = cli("explain", *test.rows.pairs[0], "--run", run, "--format", "json").json
    (score,) = cli("predict", run, "-i", write_pairs("pair.tsv", test.rows.pairs[:1]), "--scores-only").scores
    assert [found["score"], staged] == pytest.approx([score, score], abs=1e-4)
    assert found["contribution_method"].startswith("exact" if run == "dlscu-run1" else "approximate")


def test_default_through_predict(cli, prepare):
    from scipy import stats

    prepare("default")
    tests = [test.rows for test in open_run("default").tests]
    scores = [
        cli("predict", "-i", write_pairs("pairs.tsv", rows.scored_pairs), "--scores-only").scores
        for rows in tests
    ]
    weighted = (
        sum(
            len(own) * stats.pearsonr(own, rows.gold[rows.scored])[0]
            for own, rows in zip(scores, tests, strict=True)
        )
        / 1186
    )
    assert weighted == pytest.approx(documented("scorers.md", "default", "Weighted Pearson"), abs=0.003)


def test_the_shipped_weights_saw_no_2016_sentence_and_overlap_is_marked(cli, prepare, need):
    from stsbench.datasets.overlap import Seen
    from stsbench.features.encoders import SHIPPED

    prepare("default")
    seen = Seen.load(SHIPPED.with_name("seen.npz"))
    assert not any(seen.has_either(test.rows.pairs).any() for test in open_run("default").tests)
    need("sts2014/deft-news")
    assert (
        cli("evaluate", "default", "--test", "sts2014/deft-news", "--format", "json").json["default"][
            "contaminated"
        ]
        == 300
    )


@pytest.mark.parametrize(("train", "shared"), [("sts201[2-5]/*", 6), ("stsb/train", 197)])
def test_the_known_overlaps(cli, prepare, need, train, shared):
    prepare("baseline")
    summary = cli("audit", "baseline", "--train", train, "--format", "json").json["summary"]
    assert {row["Test set"]: row["Shared pairs"] for row in summary if row["Shared pairs"]} == {
        "sts2016/headlines": shared
    }


def test_the_chunker_and_both_aligners(prepare, lexicons, need):
    need("edinburgh", "ists")
    figures = runpy.run_path(str(ROOT / "benchmarks" / "aligners.py"))["figures"]("test")
    least = {
        "Edinburgh++ word alignment F1": 0.86,
        "CoNLL-2000 chunk F1": 0.92,
        "iSTS alignment F1, mean": 0.88,
        "iSTS type + score F1, mean": 0.6,
    }
    assert {name: figures[name] for name, bound in least.items() if figures[name] < bound} == {}
