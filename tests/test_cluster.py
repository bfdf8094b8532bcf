"""scripts/cluster.py on a real scheduler and two workers, all on loopback.

Run with `pytest` after `cargo build`. LINESMAN names another binary.
"""

import json
import os
import select
import signal
import subprocess
import sys
import time
import tomllib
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


def run(*command, cwd=None):
    return subprocess.run(
        command, cwd=cwd, capture_output=True, text=True, timeout=600, check=False
    )


def binary_that_once(action):
    """A stand-in for the binary, which does this on a worker in the middle of a job on games."""
    stand_in = Path("linesman").resolve()
    stand_in.write_text(
        f"""#!/bin/sh
        if [ "$3" = part ]; then
            echo >> "$0.log"
            if [ "$(wc -l < "$0.log")" -ge 6 ] && mkdir "$0.done"; then {action}; fi 2> /dev/null
        fi
        exec "{BINARY}" "$@"
        """
    )
    stand_in.chmod(0o755)
    return stand_in


def many_games():
    games = Path("games.pgn").resolve()
    files = [ROOT / "data" / "games" / name for name in ("club-night.pgn", "blitz.pgn")]
    games.write_bytes(b"\n".join([file.read_bytes() for file in files] * 100))
    return games


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))


@pytest.fixture
def cluster(tmp_path):
    """A scheduler with no workers yet."""
    with ExitStack() as stack:

        def start(*arguments, env=None):
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            process = subprocess.Popen(command, stderr=subprocess.DEVNULL, env=env)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        def add_worker(*flags, env=None):
            count = len(client.nthreads())
            worker = start("worker", address, "--nthreads", "1", "--no-nanny", *flags, env=env)
            client.wait_for_workers(count + 1, timeout=120)
            return worker

        card = tmp_path / "scheduler.json"
        scheduler = start("scheduler", "--port", "0", "--scheduler-file", card)
        wait_for(lambda: card.exists() and card.read_text().endswith("}"))
        address = json.loads(card.read_text())["address"]
        client = stack.enter_context(Client(address))
        yield SimpleNamespace(
            scheduler=scheduler,
            add_worker=add_worker,
            script=[*SCRIPT, "--scheduler", address],
        )


def test_a_worker_killed_in_mid_run_costs_no_byte(cluster):
    workers = [cluster.add_worker(), cluster.add_worker()]
    job = ["simulate", "--bot", "search:20", "--drives", "600", "--pgn", "--expect", "0..0.1"]
    command = [*cluster.script, "--binary", BINARY, "--shards", "24", *job, "--out", "spread"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as driver:
        wait_for(lambda: list(Path().glob("spread.shards-*/shard-*")))
        workers[0].kill()
        assert len(list(Path().glob("spread.shards-*/shard-*"))) < 20
        summary = driver.communicate(timeout=600)[0]
    single = run(BINARY, *job, "--out", "single")
    assert driver.returncode == single.returncode == 1
    assert summary.replace("spread", "single") == single.stdout
    assert contents("spread") == contents("single")


def test_one_file_outlives_a_worker_and_the_working_folder(cluster, tmp_path):
    workers = [cluster.add_worker(), cluster.add_worker()]
    binary = binary_that_once(f'rmdir "{tmp_path}/desk"; kill -9 $PPID')
    many_games()

    def validate(out, *command):
        for folder in (out, "desk"):
            Path(folder).mkdir()
        files = [f"--{flag}={tmp_path / out / flag}" for flag in ("csv", "export", "rejects")]
        flags = ["--where", "plies>3", "--no-hints", *files]
        done = run(*command, "validate", "../games.pgn", *flags, cwd="desk")
        return done.returncode, done.stdout, done.stderr, contents(out)

    spread = validate("spread", *cluster.script, "--binary", binary, "--shards", "20")
    assert sorted(str(worker.poll()) for worker in workers) == ["-9", "None"]
    assert spread == validate("single", BINARY)
    assert spread[0] == 1


def test_a_lost_scheduler_is_a_failure_that_says_so(cluster):
    cluster.add_worker()
    binary = binary_that_once(f"kill -9 {cluster.scheduler.pid}")
    job = ["--binary", binary, "--shards", "20", "claims", many_games(), "--csv", "all.csv"]
    done = run(*cluster.script, *job)
    assert done.returncode == 2
    assert done.stderr.startswith("error: lost the scheduler")
    assert "Traceback" not in done.stderr
    assert not list(Path().glob("*all.csv*")) + list(Path().glob(".linesman-draft-*"))


def test_being_suspended_in_a_write_costs_no_byte(cluster, monkeypatch):
    cluster.add_worker()
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    talker = Path("talker").resolve()
    talker.write_text('#!/bin/sh\nif [ "$3" = part ]; then head -c 1000000 /dev/zero; fi\n')
    talker.chmod(0o755)
    command = [*cluster.script, "--binary", talker, "part"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as driver:
        driver.stdin.write(b"{}\n")
        driver.stdin.close()
        assert select.select([driver.stdout], [], [], 120)[0]
        driver.send_signal(signal.SIGSTOP)
        os.waitpid(driver.pid, os.WUNTRACED)
        driver.send_signal(signal.SIGCONT)
        assert len(driver.stdout.read()) == 1_000_000


def test_a_study_is_the_single_machines(cluster):
    cluster.add_worker()
    assert run(BINARY, "formations", "sample", "--count", "2", "--csv", "plays.csv").returncode == 0
    job = ["balance", "--bot", "greedy", "--formations", "plays.csv"]
    assert run(*cluster.script, "--binary", BINARY, *job, "--out", "spread").returncode == 0
    assert run(BINARY, *job, "--out", "single").returncode == 0
    assert contents("spread") == contents("single")


def test_a_local_cluster_joins_the_reports_of_many_files():
    games = ROOT / "data" / "games"
    Path("more/deeper").mkdir(parents=True)
    Path("more/deeper/b.PGN").write_text("1. e4 e4 *")
    Path("more/a.pgn").write_text("1. d4 *")
    Path("more/notes.txt").write_text("not games")
    spread = run(*SCRIPT, "--binary", BINARY, "claims", games, "more", "--csv", "spread.csv")
    single = run(BINARY, "claims", games, "more", "--csv", "single.csv")
    assert spread.returncode == single.returncode == 1
    assert (spread.stdout, spread.stderr) == (single.stdout, single.stderr)
    assert Path("spread.csv").read_bytes() == Path("single.csv").read_bytes()


def test_what_cannot_be_split_is_refused_before_a_scheduler_is_sought():
    job = ["validate", many_games(), "--duplicates"]
    done = run(*SCRIPT, "--binary", BINARY, "--scheduler", "nonsense://", *job)
    assert done.returncode == 2
    assert "cannot be split" in done.stderr


def test_an_older_python_is_refused():
    code = "import runpy, sys; sys.version_info = (3, 10); runpy.run_path(sys.argv.pop(1), None, '__main__')"
    done = run(sys.executable, "-c", code, SCRIPT[1], "validate", "games.pgn")
    assert done.returncode == 2
    assert "Python 3.11 or later" in done.stderr


def test_the_wheel_asks_for_what_the_script_does():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = f"# dependencies = {json.dumps(project['optional-dependencies']['cluster'])}\n"
    assert wanted in (ROOT / "wheel" / "purelib" / "linesman_cluster.py").read_text()


def test_a_worker_with_another_build_or_python_is_refused(cluster, tmp_path, monkeypatch):
    for folder, script in (("ours", f'exec "{BINARY}" "$@"'), ("theirs", "echo linesman 0.0.1")):
        Path(folder).mkdir()
        Path(folder, "linesman").write_text(f"#!/bin/sh\n{script}\n")
        Path(folder, "linesman").chmod(0o755)
    cluster.add_worker(env={**os.environ, "PATH": f"{tmp_path / 'theirs'}:{os.environ['PATH']}"})
    monkeypatch.setenv("PATH", f"{tmp_path / 'ours'}:{os.environ['PATH']}")
    done = run(*cluster.script, "simulate", "--out", "run")
    assert done.returncode == 2
    assert "has linesman 0.0.1" in done.stderr
    assert not Path("run").exists()

    Path("old_python.py").write_text(
        "def dask_setup(worker):\n"
        "    versions = worker.versions()\n"
        "    versions['packages']['python'] = '3.9.1.final.0'\n"
        "    worker.handlers['versions'] = lambda **_: versions\n"
    )
    cluster.add_worker("--preload", "old_python.py")
    done = run(*cluster.script, "simulate", "--out", "run")
    assert done.returncode == 2
    assert "has Python 3.9, and this machine 3." in done.stderr
