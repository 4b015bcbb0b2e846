import json
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from support import numbered_pairs, write_pairs


def wait_until(condition):
    for _ in range(2400):
        if condition():
            return
        time.sleep(0.05)
    raise TimeoutError


def test_a_job_survives_the_death_of_a_worker(cli, minilm):
    from distributed import Client

    pairs = write_pairs("pairs.tsv", numbered_pairs(5000))
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    with ExitStack() as stack:

        def start(folder, *arguments):
            Path(folder).mkdir(exist_ok=True)
            running = stack.enter_context(subprocess.Popen([sys.executable, "-m", *arguments], cwd=folder))
            stack.callback(running.kill)
            return running

        start(
            ".", "distributed.cli.dask_scheduler", *local, "--port", "0", "--scheduler-file", "scheduler.json"
        )
        wait_until(
            lambda: Path("scheduler.json").exists() and Path("scheduler.json").read_text().endswith("}")
        )
        address = json.loads(Path("scheduler.json").read_text())["address"]
        workers = [
            start(name, "distributed.cli.dask_worker", address, *local, "--nthreads", "1", "--no-nanny")
            for name in ("one", "two")
        ]
        with Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        job = start(".", "stsbench", "predict", "-i", str(pairs), "-o", "out.tsv", "--scheduler", address)
        wait_until(
            lambda: Path(".out.tsv.partial").exists() and Path(".out.tsv.partial").stat().st_size > 1000
        )
        workers[0].kill()
        assert not Path("out.tsv").exists()
        assert job.wait(300) == 0
    assert Path("out.tsv").read_text() == cli("predict", "-i", pairs).out
