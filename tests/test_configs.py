from pathlib import Path

import pytest
import yaml

from stsbench.pipeline.runs import bundled_runs, open_run

from support import CLEAN, write

START = "features:\n  - token_cosine\n"


@pytest.mark.parametrize("name", bundled_runs())
def test_bundled_configs_open_and_their_resolved_form_is_the_same_run(name):
    run = open_run(name)
    assert (
        open_run(write("copy.yaml", yaml.safe_dump(run.resolved(), sort_keys=False))).fingerprint
        == run.fingerprint
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("featurs: [token_cosine]", "line 1: at featurs: unknown key. Did you mean features"),
        (START + "  - embeding\n", "line 3: at features.embeding: unknown feature. Did you mean embedding"),
        (
            START + "  - char_ngrams:\n      nn: [3]\n",
            "line 4: at features.char_ngrams.nn: unknown key. Did you mean n?",
        ),
        (START + "model:\n  alpah: 3\n", "line 4: at model.alpah: unknown key. Did you mean alpha"),
        (
            START + "model: {alpha: -1}\n",
            "line 3: at model.alpha: it should be greater than or equal to 0, or it should be 'cv'",
        ),
        (START + "train:\n  - sts2015/belief\n  - sts2015/headline\n", "Did you mean sts2015/headlines"),
        (START + "train:\n  - sts2015/belief\n  - sts2015/headline\n", "line 5"),
        (START + "train: [{file: a.tsv, scael: [0, 1]}]\n", "Did you mean scale"),
        (START + "train: {defualt: [sts2015/*]}\n", "Did you mean default"),
        (START, "needs training data"),
        (START + "features: [char_ngrams]\n", "line 3: the key features is given twice"),
        (START + "\tmodel: {}\n", "line 3: this is not valid YAML"),
        ("description:\u00a0x\n" + START, "Line 1 has a non-breaking space"),
        (START + f"test: [{'x' * 300}]\n", "is not a dataset"),
        (START + "test: [~nobody-at-all/a.tsv]\n", "is not a dataset"),
        (START + '  - embedding: {vectors: "~\\0"}\n', "is not a resource"),
        (START + "name: ../outside\n", "line 3: at name"),
        ("features: !!python/object/apply:os.mkdir [made]", "not valid YAML"),
        ("features: &loop [*loop]", "aliases"),
        ("description: 2016-13-45", "not valid YAML"),
    ],
)
def test_a_fault_gives_the_file_the_place_and_the_fix(cli, text, message):
    result = cli("train", write("bad.yaml", text))
    assert result.code == 2
    assert "bad.yaml" in result.err and message in result.err
    assert [path.name for path in Path().iterdir()] == ["bad.yaml"]


def test_an_unknown_run_gets_the_nearest_names(cli):
    result = cli("predict", "dlscu-run", "-i", CLEAN)
    assert result.code == 2 and "dlscu-run1" in result.err


def test_overrides_reach_the_run_folder(cli):
    assert (
        cli("train", "example", "--set", "model.alpha=100", "--set", "features.char_ngrams.n=[2]").code == 0
    )
    resolved = yaml.safe_load(Path("runs/example/config.yaml").read_text())
    assert (resolved["model"]["alpha"], resolved["features"][1]) == (100, {"char_ngrams": {"n": [2]}})


def test_a_bad_override_is_blamed(cli):
    assert "with --set, at model.alhpa" in cli("train", "example", "--set", "model.alhpa=1").err


def test_files_are_relative_to_the_config(cli, config, monkeypatch):
    path = Path(config()).resolve()
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert cli("run", path, "--format", "json").json["mine"]["n"] == 10


def test_another_package_adds_a_feature(cli, config, monkeypatch):
    write(
        "shouting.py",
        'from stsbench.features.base import Feature\nclass Gap(Feature):\n    """Gap."""\n    '
        "def compute(self, batch):\n        return [len(a) / 10 for a, b in batch.pairs]\n",
    )
    Path("shouting-1.dist-info").mkdir()
    write("shouting-1.dist-info/METADATA", "Name: shouting\nVersion: 1\n")
    write("shouting-1.dist-info/entry_points.txt", "[stsbench.features]\ngap = shouting:Gap\n")
    monkeypatch.syspath_prepend(Path.cwd())
    run = config(features=["gap"], model={"type": "mean"}, train=[])
    assert cli("predict", run, "-i", write("pair.tsv", "four\tb\n"), "--scores-only").scores == [2]


def test_list_shows_all_four_kinds(cli):
    assert all(
        name in cli("list").out for name in ("dtsim-run2", "sick/test", "soft_cardinality", "en_core_web_lg")
    )
