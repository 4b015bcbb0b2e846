"""Time stsbench and its peers as whole processes, in turn, on the same cores and the same pairs."""

import argparse
import json
import os
import platform
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle
from pathlib import Path

import loky
import numpy as np
import psutil

from stsbench.datasets.dataset import Dataset, dataset_names
from stsbench.evaluation.metrics import Scored, measure
from stsbench.evaluation.tables import Table, as_markdown
from stsbench.folders import data_folder
from stsbench.pipeline.runs import open_run
from stsbench.resources.fetching import fetch

PEERS = Path(__file__).with_name("peers.py")
STSBENCH = Path(sys.executable).with_name("stsbench")
NO_TELEMETRY = {"CI": "true", "NNCF_CI": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
PLAIN_SPACY = """
import sys, spacy
texts = [text for line in open(sys.argv[2], encoding="utf-8") for text in line.rstrip("\\n").split("\\t")]
for doc in spacy.load(sys.argv[1]).pipe(texts): pass
"""


def write_pairs(path, pairs):
    path.write_text("".join(f"{first}\t{second}\n" for first, second in pairs), encoding="utf-8")
    return path


def real_pairs(count, seed):
    """Sentences of the corpora, paired at random. None comes twice until all 48,000 are used."""
    sentences = sorted(
        {text for name in dataset_names() for pair in Dataset(name).rows.pairs for text in pair}
    )
    shuffler, drawn = random.Random(seed), []
    while len(drawn) < 2 * count:
        drawn += shuffler.sample(sentences, len(sentences))
    return list(zip(drawn[: 2 * count : 2], drawn[1 : 2 * count : 2], strict=True))


def timed(command):
    """Seconds, the peak of resident MB summed over the process and its children, and the output."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(
            list(map(str, command)), stdout=output, stderr=errors, env=os.environ | NO_TELEMETRY
        )
        while True:
            try:
                code = process.wait(0.05)
                break
            except psutil.TimeoutExpired:
                with suppress(psutil.Error):
                    peak = max(
                        peak,
                        sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]),
                    )
        seconds = time.perf_counter() - start
        for file in (output, errors):
            file.seek(0)
        if code:
            sys.exit(f"{command} failed:\n{errors.read()}")
        return seconds, peak / 1e6, output.read()


def commands(options, folder):
    """Each system's command, less the input file."""
    found = {run: [STSBENCH, "predict", run, "--scores-only", "-i"] for run in options.runs}
    if options.peers:
        if not (folder / "batch-sizes.json").exists():
            sample = write_pairs(folder / "sample.tsv", real_pairs(1000, seed=1))
            subprocess.run(
                [options.peers, PEERS, "prepare", folder, sample],
                check=True,
                stdout=sys.stderr,
                env=os.environ | NO_TELEMETRY,
            )
        for name, size in json.loads((folder / "batch-sizes.json").read_text()).items():
            found[f"{name}, batch {size}"] = [options.peers, PEERS, "score", folder, name]
    if "dlscu-run1" in options.runs:
        found["plain nlp.pipe"] = [sys.executable, "-c", PLAIN_SPACY, fetch("en_core_web_sm")]
    return found


def accuracy(command, folder):
    """Weighted Pearson on STS 2016. This also warms the disk cache, and fetches or trains what is missing."""
    tests = open_run("default").tests
    _, _, output = timed(
        [
            *command,
            write_pairs(folder / "sts2016.tsv", [pair for test in tests for pair in test.rows.scored_pairs]),
        ]
    )
    if not output:
        return None
    scores = np.split(
        np.array(output.split(), dtype=float), np.cumsum([len(test.rows.scored) for test in tests])[:-1]
    )
    sets = [
        Scored(test.name, test.rows.gold[test.rows.scored], own)
        for test, own in zip(tests, scores, strict=True)
    ]
    return measure(sets)["weighted", "pearson"]


def processor():
    described = Path("/proc/cpuinfo").read_text() if Path("/proc/cpuinfo").exists() else ""
    name = re.search(r"model name\s*: (.*)", described)
    features = [flag for flag in ("avx2", "avx512f", "avx512_vnni", "amx_int8") if flag in described.split()]
    return f"{name[1] if name else platform.processor()}, {loky.cpu_count()} cores, {' '.join(features)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--peers", help="the Python of the peers' environment; without it, only stsbench is timed"
    )
    parser.add_argument("--runs", nargs="*", default=["default", "dlscu-run1"])
    parser.add_argument("--sizes", nargs="+", type=int, default=[1, 1000, 20_000])
    parser.add_argument("--repeats", nargs="+", type=int, default=[3, 3, 2], help="for each size")
    options = parser.parse_args()
    folder = data_folder() / "benchmark"
    folder.mkdir(parents=True, exist_ok=True)
    systems = commands(options, folder)
    pearson = {name: accuracy(command, folder) for name, command in systems.items()}
    rows = []
    for size, repeats in zip(options.sizes, cycle(options.repeats)):
        pairs = write_pairs(folder / f"{size}.tsv", real_pairs(size, seed=0))
        # Round by round, so that a slow spell of the machine falls on every system.
        rounds = [
            {name: timed([*command, pairs])[:2] for name, command in systems.items()} for _ in range(repeats)
        ]
        for name in systems:
            seconds, peaks = zip(*(one[name] for one in rounds), strict=True)
            median = statistics.median(seconds)
            rows.append(
                [
                    name,
                    size,
                    median,
                    f"{min(seconds):.2f}–{max(seconds):.2f} in {repeats}",
                    round(size / median),
                    round(max(peaks)),
                    pearson[name] and f"{pearson[name]:.3f}",
                ]
            )
            print(*rows[-1], sep="\t", file=sys.stderr)
    header = ["System", "Pairs", "Median seconds", "Range", "Pairs a second", "Peak MB", "STS 2016 Pearson"]
    print(as_markdown(Table(processor(), header, rows, ["Whole processes."], places=2)))


if __name__ == "__main__":
    main()
