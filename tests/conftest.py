import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml
from hypothesis import HealthCheck, settings

from stsbench.cli import main
from stsbench.errors import StsbenchError
from stsbench.resources.catalogue import catalogue
from stsbench.resources.fetching import fetch

from support import EXAMPLE, skip_outside_ci

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

_unreachable = {}


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    @property
    def scores(self):
        assert self.code == 0, self.err
        return [float(line) if line else None for line in self.out.splitlines()]


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    """Each test has an empty current folder, and so its own ./data and ./runs. The user's cache is shared."""
    monkeypatch.chdir(tmp_path)
    for name in ("STSBENCH_DATA", "STSBENCH_RUNS"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run a whole command in this process."""

    def run(*arguments):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["stsbench", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Result(stopped.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def process():
    """Run a whole command in a process of its own, after the Python code `before`."""

    def run(*arguments, before="", **options):
        code = f"{before}\nfrom stsbench.cli import main\nmain()"
        done = subprocess.run(
            [sys.executable, "-c", code, *map(str, arguments)], capture_output=True, check=False, **options
        )
        return Result(done.returncode, done.stdout.decode(), done.stderr.decode())

    return run


@pytest.fixture
def config():
    """Write a config that trains on a copy of the example pairs, and return its name."""

    def write(name="mine", **values):
        for part in ("train.tsv", "test.tsv"):
            if not Path(part).exists():
                Path(part).write_bytes((EXAMPLE / part).read_bytes())
        values = {
            "features": ["token_cosine", "char_ngrams"],
            "model": {"alpha": 1},
            "train": ["train.tsv"],
            "test": ["test.tsv"],
        } | values
        path = Path(f"{name}.yaml")
        path.parent.mkdir(exist_ok=True)
        path.write_text(yaml.safe_dump(values, sort_keys=False))
        return str(path)

    return write


@pytest.fixture
def need():
    """Fetch resources, or skip the test if their host cannot be reached."""

    def fetch_all(*names):
        for name in names:
            host = catalogue()[name].host
            try:
                if host not in _unreachable:
                    fetch(name)
            except StsbenchError as error:
                _unreachable[host] = str(error).partition(":")[0]
            if host in _unreachable:
                skip_outside_ci(_unreachable[host])

    return fetch_all


@pytest.fixture
def annotator(need):
    need("stopwords", "en_core_web_sm")


@pytest.fixture
def lexicons(need, annotator):
    need("ppdb", "words", "wordnet", "conll2000", "word2vec_sample", "en_core_web_lg")


@pytest.fixture
def minilm(need):
    need("all-MiniLM-L6-v2")


@pytest.fixture(scope="session")
def tiny_models(tmp_path_factory):
    from tiny_models import write_tiny_models

    return write_tiny_models(tmp_path_factory.mktemp("tiny"))


def pytest_configure():
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests run side by side
