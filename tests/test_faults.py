"""Kills, full disks, commands at once and hostile input. Nothing may be lost."""

import gzip
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support import CLEAN, numbered_pairs, write, write_pairs


def signal_at(target, call=1, name="SIGKILL", when="True"):
    """Code that signals its own process at the `call`th use of `target`, which reads "module:attribute"."""
    module, attribute = target.split(":")
    return f"""
import os, signal, {module} as module
original, calls = module.{attribute}, []
def patched(*args, **kwargs):
    calls.extend([1] * bool({when}))
    if len(calls) == {call}:
        calls.append(1)
        os.kill(os.getpid(), signal.{name})
    return original(*args, **kwargs)
module.{attribute} = patched
"""


def limit(name, size):
    return (
        "import resource, signal; signal.signal(signal.SIGXFSZ, signal.SIG_IGN); "
        f"resource.setrlimit(resource.{name}, ({size}, {size}))"
    )


@pytest.mark.parametrize(
    ("stage", "path"),
    [
        ("featurize", "columns.parquet"),
        ("train", "regressor.npz"),
        ("predict", ".test.tsv.txt"),
        ("predict", ".index.json"),
        ("evaluate", ".metrics.json"),
    ],
)
def test_a_killed_stage_leaves_earlier_results_and_a_rerun_finishes(cli, process, config, stage, path):
    earlier = cli("run", config("earlier", features=["token_cosine"])).out
    killed = process(
        stage,
        config(),
        before=signal_at("stsbench.storage:_flush", when=f"args[0].name.startswith({path!r})"),
    )
    assert killed.code == -signal.SIGKILL
    assert cli("run", "runs/earlier").out == earlier
    finished = cli("run", "mine.yaml").out
    shutil.rmtree("data")
    shutil.rmtree("runs")
    assert finished == cli("run", "mine.yaml").out != ""


def test_killed_download_and_preprocess(cli, process, config, annotator, need):
    need("sts2014/deft-news")
    shutil.rmtree("data")
    run = config(features=["word_ngrams"], test=["sts2014/deft-news"])
    for stage in ("download", "preprocess"):
        assert process(stage, run, before=signal_at("stsbench.storage:_flush")).code == -signal.SIGKILL
        assert cli(stage, run).code == 0
    assert cli("run", run, "--format", "json").json["mine"]["n"] == 300


def test_a_kill_between_the_two_renames_keeps_the_old_run(cli, process, config):
    before = cli("predict", config(), "-i", CLEAN).out
    killed = process(
        "train",
        config(model={"alpha": 9}),
        before=signal_at("pathlib:Path.rename", when="args[0].name == '.mine.tmp'"),
    )
    assert killed.code == -signal.SIGKILL
    assert cli("predict", "runs/mine", "-i", CLEAN).out == before


@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_an_interrupted_job_resumes(cli, process, name):
    command = ("predict", "baseline", "-i", write_pairs("pairs.tsv", numbered_pairs(6000)), "--jobs", 1)
    write("out.tsv", "earlier")
    stopped = process(
        *command, "-o", "out.tsv", before=signal_at("stsbench.datasets.writer:_tsv_cell", 9000, name)
    )
    assert stopped.code != 0 and "Traceback" not in stopped.err
    assert Path("out.tsv").read_text() == "earlier"
    with Path(".out.tsv.partial").open("ab") as journal:
        journal.write(bytes(40))  # as a power cut may leave it
    assert "Resuming after" in cli(*command, "-o", "out.tsv").err
    assert Path("out.tsv").read_text() == cli(*command).out
    assert sorted(path.name for path in Path().iterdir()) == ["out.tsv", "pairs.tsv"]


@pytest.mark.parametrize("change", ["input", "model"])
def test_a_changed_job_starts_again(cli, process, change):
    pairs = numbered_pairs(3000)
    process(
        "predict",
        "baseline",
        "-i",
        write_pairs("pairs.tsv", pairs),
        "-o",
        "out.tsv",
        before=signal_at("stsbench.datasets.writer:_tsv_cell", 4000),
    )
    assert Path(".out.tsv.partial").stat().st_size > 1000
    command = (
        "predict",
        "example" if change == "model" else "baseline",
        "-i",
        write_pairs("pairs.tsv", pairs[::-1] if change == "input" else pairs),
        "-j",
        1,
    )
    assert "Resuming" not in cli(*command, "-o", "out.tsv").err
    assert Path("out.tsv").read_text() == cli(*command).out


@pytest.mark.parametrize("target", ["out.tsv", "out.xlsx", "out.parquet"])
def test_a_full_disk_keeps_the_earlier_output(cli, process, target):
    command = (
        "predict",
        "baseline",
        "-i",
        write_pairs("pairs.tsv", numbered_pairs(300)),
        "-o",
        write(target, "earlier"),
    )
    result = process(*command, before=limit("RLIMIT_FSIZE", 5000))
    assert result.code == 1 and "Traceback" not in result.err
    assert Path(target).read_text() == "earlier"
    assert cli(*command).code == 0


def test_a_full_disk_keeps_the_earlier_run(cli, process, config):
    before = cli("predict", config(), "-i", CLEAN).out
    result = process("run", config(model={"alpha": 9}), before=limit("RLIMIT_FSIZE", 600))
    assert result.code == 1 and "Traceback" not in result.err
    assert cli("predict", "runs/mine", "-i", CLEAN).out == before


def test_commands_at_once(cli, process, config):
    commands = [("run", config(), "--set", f"model.alpha={alpha}") for alpha in (1, 1, 30)]
    with ThreadPoolExecutor() as pool:
        together = list(pool.map(lambda command: process(*command), commands))
    assert [(result.code, result.out) for result in together] == [
        (0, cli(*command).out) for command in commands
    ]


@pytest.mark.parametrize(
    "pattern",
    [
        "data/features/*/*/columns.parquet",
        "data/annotations/*/*/*.parquet",
        "runs/mine/models/0/*.npz",
        "runs/mine/predictions/*.txt",
    ],
)
def test_damage_is_noticed_and_rebuilt(cli, config, annotator, pattern):
    before = cli("run", config(features=["word_ngrams"])).out
    if pattern.startswith("data"):
        shutil.rmtree("runs")
    if "annotations" in pattern:
        shutil.rmtree("data/features")
    for path in (damaged := list(Path().glob(pattern))):
        path.write_bytes(path.read_bytes()[:-3] + b"99\n")
    assert damaged and cli("run", "mine.yaml").out == before


def test_the_output_may_not_be_the_input(cli):
    source = write("pairs.tsv", CLEAN.read_bytes())
    Path("link.tsv").symlink_to(source)
    for target in (source, "link.tsv"):
        assert cli("predict", "baseline", "-i", source, "-o", target, "--scores-only").code == 2
    assert source.read_bytes() == CLEAN.read_bytes()


def test_a_closed_pipe_ends_quietly():
    command = [
        sys.executable,
        "-m",
        "stsbench",
        "predict",
        "baseline",
        "-i",
        write_pairs("pairs.tsv", numbered_pairs(5000)),
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as running:
        running.stdout.readline()
        running.stdout.close()
        assert running.stderr.read() == b""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces an address-space limit")
def test_bombs_are_refused_under_a_memory_cap(process):
    aliases = "a0: &a0 [x, x]\n" + "".join(
        f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
    )
    cell = gzip.compress(b"a\tb\nc\t") + gzip.compress(b"x" * 10**7) * 300  # 3 GB in one cell
    for command, message in (
        (("run", write("bomb.yaml", aliases)), "aliases"),
        (("predict", "-i", write("bomb.tsv.gz", cell)), "line 2"),
    ):
        result = process(*command, before=limit("RLIMIT_AS", 10**9), timeout=120)
        assert result.code == 2 and message in result.err
