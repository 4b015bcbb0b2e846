"""Fuzz the project's own parsers with atheris, outside CI. Anything but a UserError is a finding.

pip install atheris
python tests/fuzz/fuzz.py pairs CORPUS_FOLDER tests/inputs -max_total_time=600
"""

import io
import logging
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["stsbench"]):
    from stsbench.config.schema import LabelledFile
    from stsbench.datasets.dataset import read_labelled
    from stsbench.datasets.reader import read_pairs
    from stsbench.datasets.writer import Writer
    from stsbench.errors import UserError
    from stsbench.lexical import ppdb
    from stsbench.pipeline.evaluate import official_systems
    from stsbench.pipeline.runs import open_run


def pairs(path):
    """Pair files, labelled files, and the official gold and system files."""
    with suppress(UserError), read_pairs(path) as file:
        for name in ("out.tsv", "out.csv", "out.jsonl"):
            Writer(file, Path(name), scores_only=False).write(io.BytesIO(), [1.0] * file.count)
    with suppress(UserError):
        read_labelled(LabelledFile(file=str(path)))
    official_systems(path, [path])


def config(path):
    """Run files, and after a NUL byte, a --set override."""
    text, _, override = path.read_bytes().partition(b"\0")
    path.write_bytes(text)
    open_run(path, [override.decode(errors="replace")] if override else []).resolved()


def paraphrases(path):
    ppdb._build(path, path.parent)


if __name__ == "__main__":
    logging.disable()
    target = {"pairs": pairs, "config": config, "paraphrases": paraphrases}[sys.argv.pop(1)]
    with tempfile.TemporaryDirectory() as folder:

        def try_one(content):
            Path(folder, "input").write_bytes(content)
            with suppress(UserError):
                target(Path(folder, "input"))

        atheris.Setup(sys.argv, try_one)
        atheris.Fuzz()
