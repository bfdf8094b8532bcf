"""scripts/cluster.py on a real scheduler and two workers, all on loopback.

Run with `pytest` after `cargo build`. LINESMAN names another binary.
"""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest
from distributed import Client

ROOT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("LINESMAN", ROOT / "target" / "debug" / "linesman")).resolve()
SCRIPT = [sys.executable, ROOT / "scripts" / "cluster.py"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)


def contents(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as stack:

        def start(*arguments, env=None):
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            process = subprocess.Popen(command, stderr=subprocess.DEVNULL, env=env)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        def add_worker(env=None):
            count = len(client.nthreads())
            worker = start("worker", address, "--nthreads", "1", "--no-nanny", env=env)
            client.wait_for_workers(count + 1, timeout=120)
            return worker

        card = tmp_path / "scheduler.json"
        start("scheduler", "--port", "0", "--scheduler-file", card)
        wait_for(lambda: card.exists() and card.read_text().endswith("}"))
        address = json.loads(card.read_text())["address"]
        client = stack.enter_context(Client(address))
        yield SimpleNamespace(
            workers=[add_worker(), add_worker()],
            add_worker=add_worker,
            script=[*SCRIPT, "--scheduler", address],
        )


def test_a_worker_killed_in_mid_run_costs_no_byte(cluster):
    job = ["simulate", "--bot", "search:200", "--drives", "1200", "--pgn", "--expect", "0..0.1"]
    command = [*cluster.script, "--binary", BINARY, "--shards", "24", *job, "--out", "spread"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as driver:
        wait_for(lambda: list(Path().glob("spread.shards-*/shard-*")))
        cluster.workers[0].kill()
        assert len(list(Path().glob("spread.shards-*/shard-*"))) < 20
        summary = driver.communicate(timeout=600)[0]
    single = run(BINARY, *job, "--out", "single")
    assert driver.returncode == single.returncode == 1
    assert summary.replace("spread", "single") == single.stdout
    assert contents("spread") == contents("single")


def test_a_study_is_the_single_machines(cluster):
    assert run(BINARY, "formations", "sample", "--count", "2", "--csv", "plays.csv").returncode == 0
    job = ["balance", "--bot", "greedy", "--formations", "plays.csv"]
    assert run(*cluster.script, "--binary", BINARY, *job, "--out", "spread").returncode == 0
    assert run(BINARY, *job, "--out", "single").returncode == 0
    assert contents("spread") == contents("single")


@pytest.mark.parametrize("job", ["validate", "claims"])
def test_a_local_cluster_merges_the_reports_of_many_files(job):
    games = ROOT / "data" / "games"
    Path("more/deeper").mkdir(parents=True)
    Path("more/deeper/b.PGN").write_text("1. e4 e4 *")
    Path("more/a.pgn").write_text("1. d4 *")
    Path("more/notes.txt").write_text("not games")
    spread = run(*SCRIPT, "--binary", BINARY, job, games, "more", "--csv", "spread.csv")
    single = run(BINARY, job, games, "more", "--csv", "single.csv")
    assert spread.returncode == single.returncode == 1
    assert Path("spread.csv").read_bytes() == Path("single.csv").read_bytes()


def test_a_worker_with_another_version_is_refused(cluster, tmp_path, monkeypatch):
    for folder, script in (("ours", f'exec "{BINARY}" "$@"'), ("theirs", "echo linesman 0.0.1")):
        Path(folder).mkdir()
        Path(folder, "linesman").write_text(f"#!/bin/sh\n{script}\n")
        Path(folder, "linesman").chmod(0o755)
    for worker in cluster.workers:
        worker.terminate()
        worker.wait()
    cluster.add_worker({**os.environ, "PATH": f"{tmp_path / 'theirs'}:{os.environ['PATH']}"})
    monkeypatch.setenv("PATH", f"{tmp_path / 'ours'}:{os.environ['PATH']}")
    done = run(*cluster.script, "simulate", "--out", "run")
    assert done.returncode == 2
    assert "has linesman 0.0.1" in done.stderr
    assert not Path("run").exists()
