import ast
import os
import subprocess
import sys
import zipfile
from pathlib import Path

from support import CLEAN, ROOT

LAYERS = [
    "config",
    "resources",
    "datasets",
    "text",
    "lexical",
    "alignment",
    "neural",
    "features",
    "models",
    "evaluation",
    "pipeline",
    "cli",
]


def test_imports_run_one_way():
    for place, layer in enumerate(LAYERS):
        for path in (ROOT / "stsbench" / layer).rglob("*.py"):
            modules = [
                node.module
                for node in ast.walk(ast.parse(path.read_bytes()))
                if isinstance(node, ast.ImportFrom)
            ]
            assert not [
                module
                for module in modules
                for later in LAYERS[place + 1 :]
                if f"{module}.".startswith(f"stsbench.{later}.")
            ], path


def test_help_imports_no_heavy_library(process):
    result = process(
        "--help", before="import sys; sys.modules.update(dict.fromkeys(['numpy', 'pydantic', 'yaml']))"
    )
    assert result.code == 0 and "predict" in result.out


def test_the_wheel_works_outside_the_checkout(minilm):
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", ".", ROOT],
        check=True,
        capture_output=True,
    )
    with zipfile.ZipFile(next(Path().glob("*.whl"))) as wheel:
        wheel.extractall("site")
    required = [
        line
        for line in next(Path("site").glob("*/METADATA")).read_text().splitlines()
        if line.startswith("Requires-Dist")
    ]
    assert all("extra ==" in line for line in required if "torch" in line or "dask" in line)

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(Path("site").resolve())}
        return subprocess.run(
            [sys.executable, *arguments], env=environment, check=True, capture_output=True, text=True
        ).stdout

    assert "site/stsbench/bundled" in run(
        "-c", "from stsbench.pipeline.runs import BUNDLED; print(BUNDLED.as_posix())"
    )
    assert len(run("-m", "stsbench", "predict", "-i", CLEAN, "--scores-only").split()) == 5
    run("-m", "stsbench", "report", "example")
    assert "Worst errors" in Path("report.html").read_text()
