#!/usr/bin/env python3
# /// script
# requires-python = ">=3.11"
# dependencies = ["dask==2026.11.0", "distributed==2026.11.0", "tqdm==4.70.2"]
# ///
"""Run linesman on a Dask cluster, with the reports and the exit status of a single machine.

examples:
  cluster.py simulate --drives 100000 --out big
  cluster.py --scheduler tcp://head:8786 balance --effort thorough --out study
  cluster.py --scheduler tcp://head:8786 validate /data/dumps --csv all.csv
"""

import argparse
import hashlib
import json
import logging
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

from distributed import Client, KilledWorker, LocalCluster
from tqdm import tqdm

FINDINGS, FAILURE, INTERRUPTED = 1, 2, 130
PATIENCE_SECONDS = 60
# Small shards lose little when a worker dies, and even out workers of different speeds.
SHARDS_PER_THREAD = 8
PACKINGS = ("", ".zst", ".zstd", ".gz", ".bz2")
PGN_ENDINGS = (".zip", *(".pgn" + packing for packing in PACKINGS))
# In a task's arguments, this stands for a scratch folder on the worker.
SCRATCH = "{scratch}"


class ClusterError(Exception):
    """The job cannot run. The message names the cause and the remedy."""


@dataclass(frozen=True)
class Task:
    """One run of the binary on one of a worker's threads."""

    arguments: list[str]
    stdin: bytes = b""
    # Files to put in the scratch folder first.
    files: dict[str, bytes] = field(default_factory=dict)
    # For input that the workers read where it lies.
    folder: str | None = None


@dataclass(frozen=True)
class Result:
    status: int
    stdout: bytes
    stderr: bytes
    # What was left in the scratch folder's `out`, compressed.
    files: dict[str, bytes]


def version_of(binary: str) -> str:
    try:
        done = subprocess.run([binary, "--version"], capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        return f"no working binary ({error})"
    return done.stdout.strip()


def perform(task: Task, binary: str, version: str) -> Result:
    """Runs on a worker, which may have joined after the others were checked."""
    if (found := version_of(binary)) != version:
        raise ClusterError(f"a worker has {found}, not {version}; install one build everywhere")
    with tempfile.TemporaryDirectory(prefix="linesman-") as scratch:
        out = Path(scratch, "out")
        out.mkdir()
        for name, contents in task.files.items():
            Path(scratch, name).write_bytes(contents)
        arguments = [argument.replace(SCRATCH, scratch) for argument in task.arguments]
        command = [binary, "--threads=1", "--quiet", *arguments]
        done = subprocess.run(
            command, input=task.stdin, capture_output=True, cwd=task.folder, check=False
        )
        files = {file.name: zlib.compress(file.read_bytes(), 1) for file in out.iterdir()}
    if done.returncode not in (0, FINDINGS, FAILURE):
        raise ClusterError(f"`{shlex.join(command)}` ended with status {done.returncode}")
    return Result(done.returncode, done.stdout, done.stderr, files)


class Cluster:
    """Workers that all have the same binary as this machine."""

    def __init__(self, client: Any, binary: str) -> None:
        self.client, self.binary, self.version = client, binary, version_of(binary)
        try:
            client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
        except TimeoutError:
            raise ClusterError("the scheduler has no workers; start `dask worker`") from None
        for worker, found in client.run(version_of, binary, on_error="ignore").items():
            if found != self.version:
                raise ClusterError(
                    f"worker {worker} has {found}, and this machine {self.version}; "
                    "install one build everywhere"
                )
        self.threads = max(1, sum(client.nthreads().values()))

    def results(self, tasks: list[Task], unit: str | None) -> Iterator[Result]:
        """In the order of the tasks. Dask gives a dead worker's tasks to the others."""
        options = {"binary": self.binary, "version": self.version, "pure": False, "retries": 1}
        futures = deque(self.client.map(perform, tasks, **options))
        with tqdm(total=len(tasks), unit=unit or "", disable=None if unit else True) as progress:
            while futures:
                yield futures.popleft().result()
                progress.update()

    def run_here(self, *arguments: str) -> int:
        status = subprocess.run([self.binary, *arguments], check=False).returncode
        return status if status >= 0 else FAILURE


def succeeded(result: Result) -> Result:
    if result.status != 0:
        raise ClusterError(result.stderr.decode(errors="replace").strip().removeprefix("error: "))
    return result


def play_shards(cluster: Cluster, job: str, arguments: list[str], shards: int | None) -> int:
    """Shards are kept beside the run's folder until they are merged, so the run can carry on."""
    parser = argparse.ArgumentParser(prog=f"cluster.py {job}", allow_abbrev=False)
    parser.add_argument("--out", required=True, type=Path, metavar="DIR")
    parser.add_argument("--fresh", action="store_true")
    parser.add_argument("--pgn", action="store_true")
    for flag in ("--formations", "--expect", "--threads", "--shard"):
        parser.add_argument(flag)
    own, settings = parser.parse_known_args(arguments)
    if own.shard:
        raise ClusterError("the cluster makes its own shards; give --shards N before the job")
    # Once the run is whole, the command itself prints the summary and judges --expect.
    conclusion = [job, *(argument for argument in arguments if argument != "--fresh")]
    if not own.fresh and is_finished(own.out):
        return cluster.run_here(*conclusion)

    files = {"formations.csv": Path(own.formations).read_bytes()} if own.formations else {}
    settings += [f"--formations={SCRATCH}/{name}" for name in files]
    identity = hashlib.sha256(repr((cluster.version, job, settings, files)).encode()).hexdigest()
    store = Path(f"{own.out.resolve()}.shards-{identity[:12]}")
    earlier = [int(path.suffix[1:]) for path in store.glob("shard-*-of.*") if path.is_dir()]
    count = shards or max(earlier, default=SHARDS_PER_THREAD * cluster.threads)
    folders = {f"{i}/{count}": store / f"shard-{i}-of.{count}" for i in range(1, count + 1)}
    missing = [shard for shard, folder in folders.items() if not folder.exists()]
    command = [job, *settings, f"--out={SCRATCH}/out"]
    tasks = [Task([*command, f"--shard={shard}"], files=files) for shard in missing]
    for shard, result in zip(missing, cluster.results(tasks, "shard"), strict=True):
        save(succeeded(result), folders[shard])

    merge = ["merge", *map(str, folders.values()), f"--out={own.out}", *["--fresh"] * own.fresh]
    merged = subprocess.run([cluster.binary, *merge], capture_output=True, check=False)
    succeeded(Result(merged.returncode, merged.stdout, merged.stderr, {}))
    shutil.rmtree(store)
    return cluster.run_here(*conclusion, *["--quiet"] * {"--quiet", "-q"}.isdisjoint(conclusion))


def is_finished(folder: Path) -> bool:
    try:
        return bool(json.loads((folder / "run.json").read_bytes()).get("checksum"))
    except (OSError, ValueError):
        return False


def save(result: Result, folder: Path) -> None:
    draft = folder.with_name("draft")
    draft.mkdir(parents=True, exist_ok=True)
    for name, packed in result.files.items():
        (draft / name).write_bytes(zlib.decompress(packed))
    draft.rename(folder)


def study(cluster: Cluster, arguments: list[str]) -> int:
    """`balance` runs here, and calls this script for each batch of drives."""
    script = [sys.executable, __file__, f"--binary={cluster.binary}"]
    runner = [*script, f"--scheduler={cluster.client.scheduler.address}", "batch"]
    return cluster.run_here("balance", *arguments, f"--runner={shlex.join(runner)}")


class JoinedCsv:
    """Reports with the same columns, under one header."""

    def __init__(self, out: BinaryIO) -> None:
        self.out, self.has_header = out, False

    def add(self, report: bytes) -> None:
        self.out.write(report.partition(b"\n")[2] if self.has_header else report)
        self.has_header |= bool(report)


def play_batch(cluster: Cluster, shards: int | None) -> int:
    batch, count = sys.stdin.buffer.read(), shards or 2 * cluster.threads
    tasks = [Task(["batch", f"--shard={i}/{count}"], stdin=batch) for i in range(1, count + 1)]
    joined = JoinedCsv(sys.stdout.buffer)
    for result in cluster.results(tasks, None):
        joined.add(succeeded(result).stdout)
    return 0


def pgn_files(path: str) -> Iterator[str]:
    """The files that linesman would find in a folder, in its order and under its names."""
    for entry in sorted(os.scandir(path), key=lambda entry: os.fsencode(entry.name)):
        if entry.name.startswith("."):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from pgn_files(entry.path)
        elif entry.name.lower().endswith(PGN_ENDINGS) and not entry.is_dir():
            yield entry.path


@contextmanager
def destination(path: str) -> Iterator[BinaryIO]:
    """A file that appears whole or not at all, or standard output."""
    if path == "-":
        yield sys.stdout.buffer
        return
    draft = Path(f"{path}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def check_files(cluster: Cluster, job: str, arguments: list[str]) -> int:
    """One task a file. The workers must see the files under the same paths as this machine."""
    parser = argparse.ArgumentParser(prog=f"cluster.py {job}", allow_abbrev=False)
    parser.add_argument("paths", nargs="+", metavar="PATH")
    parser.add_argument("--csv", required=True, metavar="FILE")
    for flag in ("--strict", "--deep"):
        parser.add_argument(flag, dest="flags", action="append_const", const=flag, default=[])
    for flag in ("--format", "--ignore", "--piece-letters", "--laws"):
        parser.add_argument(flag, dest="flags", action="append", type=f"{flag}={{}}".format)
    own = parser.parse_intermixed_args(arguments)
    if "-" in own.paths:
        raise ClusterError("the workers cannot read this machine's standard input; name files")
    # A folder with no games in it is passed on, for linesman to say so.
    files = [f for p in own.paths for f in (os.path.isdir(p) and list(pgn_files(p))) or [p]]
    if os.path.realpath(own.csv) in map(os.path.realpath, files):
        raise ClusterError(f"{own.csv} is both an input and an output; write to another path")

    command = [job, *own.flags, f"--csv={SCRATCH}/out/report.csv", "--"]
    tasks = [Task([*command, file], folder=os.getcwd()) for file in files]
    status = 0
    with destination(own.csv) as out:
        joined = JoinedCsv(out)
        for result in cluster.results(tasks, "file"):
            status = max(status, result.status)
            for packed in result.files.values():
                joined.add(zlib.decompress(packed))
            if own.csv != "-":
                tqdm.write(result.stdout.decode(errors="replace"), end="")
            tqdm.write(result.stderr.decode(errors="replace"), end="", file=sys.stderr)
    return status


@contextmanager
def connected(scheduler: str | None, workers: int | None) -> Iterator[Any]:
    with ExitStack() as stack:
        local = scheduler or stack.enter_context(
            LocalCluster(
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
                scheduler_kwargs={"dashboard": False},
                n_workers=workers or os.cpu_count(),
                threads_per_worker=1,
                silence_logs=logging.ERROR,
            )
        )
        yield stack.enter_context(Client(local, timeout=PATIENCE_SECONDS))


def find_binary(name: str | None) -> str:
    built = Path(__file__).resolve().parent.parent / "target" / "release" / "linesman"
    for candidate in [name] if name else ["linesman", str(built)]:
        if shutil.which(candidate):
            # A bare name is looked up again on each worker.
            return os.path.abspath(candidate) if os.sep in candidate else candidate
    raise ClusterError(f"cannot find {name or 'linesman'}; install it, or give --binary PATH")


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number from 1")
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    option = parser.add_argument
    option("--scheduler", metavar="ADDRESS", help="default: start a local cluster on loopback")
    option("--workers", type=positive, metavar="N", help="of a local cluster; default: one a core")
    option("--shards", type=positive, metavar="N", help="default: several for each worker thread")
    option("--binary", metavar="PATH", help="linesman, the same here and on every worker")
    option("job", choices=["simulate", "match", "balance", "validate", "claims", "batch"])
    option("arguments", nargs=argparse.REMAINDER, help="linesman's own, for that job")
    options = parser.parse_args()
    try:
        binary = find_binary(options.binary)
        with connected(options.scheduler, options.workers) as client:
            cluster = Cluster(client, binary)
            match options.job:
                case "simulate" | "match":
                    return play_shards(cluster, options.job, options.arguments, options.shards)
                case "balance":
                    return study(cluster, options.arguments)
                case "batch":
                    return play_batch(cluster, options.shards)
                case _:
                    return check_files(cluster, options.job, options.arguments)
    except BrokenPipeError:
        return 0
    except (ClusterError, KilledWorker, OSError, ValueError) as error:
        print(f"error: {error}", file=sys.stderr)
        return FAILURE
    except KeyboardInterrupt:
        return INTERRUPTED


if __name__ == "__main__":
    sys.exit(main())
