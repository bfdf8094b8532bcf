#!/usr/bin/env python3
# /// script
# requires-python = ">=3.11"
# dependencies = ["dask==2026.11.0", "distributed==2026.11.0", "tqdm==4.70.2"]
# ///
"""Run linesman on a Dask cluster, with the reports and the exit status of a single machine.

examples:
  %(prog)s simulate --drives 100000 --out big
  %(prog)s --scheduler tcp://head:8786 balance --effort thorough --out study
  %(prog)s --scheduler tcp://head:8786 validate /data/lichess.pgn.zst --csv all.csv
"""

import argparse
import hashlib
import json
import logging
import os
import shlex
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
import time
import traceback
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import astuple, dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any, BinaryIO

# Dask takes a second to import, so it is imported only where a cluster is needed.

FINDINGS, FAILURE, INTERRUPTED = 1, 2, 130
PATIENCE_SECONDS = 60
CHECK_SECONDS = 2
# Only so many tasks are out at a time, which bounds the results that wait in the workers' memory.
TASKS_PER_THREAD = 4
# Small shards lose little when a worker dies, and even out workers of different speeds.
SHARDS_PER_THREAD = 8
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


@dataclass(frozen=True)
class Result:
    status: int
    stdout: bytes
    stderr: bytes
    # What was left in the scratch folder's `out`, compressed.
    files: dict[str, bytes]


def located(binary: str) -> str | None:
    """A bare name is sought first in Python's own environment, which need not be on the PATH."""
    return shutil.which(binary, path=sysconfig.get_path("scripts")) or shutil.which(binary)


def version_of(binary: str) -> str:
    command = [located(binary) or binary, "--version"]
    try:
        done = subprocess.run(command, capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        return f"no working binary ({error})"
    return done.stdout.strip()


def perform(
    binary: str, version: str, arguments: list[str], stdin: bytes, files: dict[str, bytes]
) -> tuple[int, bytes, bytes, dict[str, bytes]]:
    """Runs on a worker, which may have joined after the others were checked.

    It takes the fields of a Task and gives those of a Result, since Dask would send the code of
    both classes with every task.
    """
    if (found := version_of(binary)) != version:
        raise ClusterError(f"a worker has {found}, not {version}; install one build everywhere")
    with tempfile.TemporaryDirectory(prefix="linesman-") as scratch:
        out = Path(scratch, "out")
        out.mkdir()
        for name, contents in files.items():
            Path(scratch, name).write_bytes(contents)
        arguments = [argument.replace(SCRATCH, scratch) for argument in arguments]
        command = [located(binary) or binary, "--threads=1", "--quiet", *arguments]
        done = subprocess.run(command, input=stdin, capture_output=True, check=False)
        left = {file.name: zlib.compress(file.read_bytes(), 1) for file in out.iterdir()}
    if done.returncode not in (0, FINDINGS, FAILURE):
        raise ClusterError(f"`{shlex.join(command)}` ended with status {done.returncode}")
    return done.returncode, done.stdout, done.stderr, left


class Cluster:
    """Workers that all have the same Python and the same binary as this machine."""

    def __init__(self, client: Any, binary: str) -> None:
        self.client, self.binary, self.version = client, binary, version_of(binary)
        self.address: str = client.scheduler.address
        # The threads of each worker, when they were last checked.
        self.workers: dict[str, int] = {}
        self.checked_at = 0.0
        self.check()

    @property
    def threads(self) -> int:
        return sum(self.workers.values())

    def check(self) -> None:
        """Dask waits for ever for a worker, and takes any that comes, at any time."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        with self.scheduler_watched():
            while not (workers := self.client.nthreads(callback_timeout=PATIENCE_SECONDS)):
                if time.monotonic() > deadline:
                    raise ClusterError("the scheduler has no workers; start `dask worker`")
                time.sleep(0.1)
            if workers.keys() - self.workers.keys():
                self.check_python()
                self.check_binaries()
        self.workers, self.checked_at = workers, time.monotonic()

    def check_python(self) -> None:
        """Dask sends a function as bytecode, which crashes another minor version of Python."""
        versions = self.client.get_versions()
        workers = {f"worker {name}": found for name, found in versions["workers"].items()}
        ours = versions["client"]["packages"]["python"].split(".")[:2]
        for name, found in {"the scheduler": versions["scheduler"], **workers}.items():
            if (theirs := found["packages"]["python"].split(".")[:2]) != ours:
                raise ClusterError(
                    f"{name} has Python {'.'.join(theirs)}, and this machine {'.'.join(ours)}; "
                    "Dask needs the same version everywhere"
                )

    def check_binaries(self) -> None:
        for worker, found in self.client.run(version_of, self.binary, on_error="ignore").items():
            if found != self.version:
                raise ClusterError(
                    f"worker {worker} has {found}, and this machine {self.version}; "
                    "install one build everywhere"
                )

    @contextmanager
    def scheduler_watched(self) -> Iterator[None]:
        """Dask tells of a lost scheduler in many ways, by the call that was under way."""
        try:
            yield
        except ClusterError:
            raise
        except Exception as error:
            is_cut_off = isinstance(error, CancelledError | OSError)
            if is_cut_off or self.client.status != "running":
                raise ClusterError(
                    f"lost the scheduler at {self.address}; start it again, and repeat the command"
                ) from error
            raise

    def results(self, tasks: Iterable[Task]) -> Iterator[Result]:
        """In the order of the tasks. Dask gives a dead worker's tasks to the others."""
        futures: deque[Any] = deque()
        for number, task in enumerate(tasks):
            options = {"pure": False, "retries": 1, "priority": -number}
            with self.scheduler_watched():
                future = self.client.submit(
                    perform, self.binary, self.version, *astuple(task), **options
                )
            futures.append(future)
            while len(futures) >= TASKS_PER_THREAD * self.threads:
                yield self.result_of(futures.popleft())
        while futures:
            yield self.result_of(futures.popleft())

    def result_of(self, future: Any) -> Result:
        seconds = CHECK_SECONDS
        while True:
            if time.monotonic() >= self.checked_at + CHECK_SECONDS:
                self.check()
            # The time includes fetching the result, which may be slow.
            seconds *= 2 if future.done() else 1
            with self.scheduler_watched(), suppress(TimeoutError):
                if error := future.exception(seconds):
                    # A worker that has just joined is the likeliest cause.
                    self.check()
                    raise ClusterError(f"a task failed: {error}")
                return Result(*future.result(seconds))


def run_here(binary: str, *arguments: str) -> int:
    with subprocess.Popen([located(binary) or binary, *arguments]) as process:
        try:
            return status if (status := process.wait()) >= 0 else FAILURE
        finally:
            # Unlike killing it, this lets it remove its drafts.
            process.terminate()


def succeeded(result: Result) -> Result:
    if result.status != 0:
        raise ClusterError(result.stderr.decode(errors="replace").strip().removeprefix("error: "))
    return result


def play_shards(cluster: Cluster, job: str, arguments: list[str], shards: int | None) -> int:
    """Shards are kept beside the run's folder until they are merged, so the run can carry on."""
    from tqdm import tqdm

    parser = argparse.ArgumentParser(prog=f"{Path(sys.argv[0]).name} {job}", allow_abbrev=False)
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
        return run_here(cluster.binary, *conclusion)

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
    with tqdm(cluster.results(tasks), total=len(tasks), unit="shard", disable=None) as results:
        for shard, result in zip(missing, results, strict=True):
            save(succeeded(result), folders[shard])

    merge = ["merge", *map(str, folders.values()), f"--out={own.out}", *["--fresh"] * own.fresh]
    binary = located(cluster.binary) or cluster.binary
    merged = subprocess.run([binary, *merge], capture_output=True, check=False)
    succeeded(Result(merged.returncode, merged.stdout, merged.stderr, {}))
    shutil.rmtree(store)
    quiet = ["--quiet"] * {"--quiet", "-q"}.isdisjoint(conclusion)
    return run_here(cluster.binary, *conclusion, *quiet)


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


def runner_flag(job: str, **options: object) -> str:
    """The `--runner` with which linesman calls this script for `job`."""
    flags = [f"--{name}={value}" for name, value in options.items() if value]
    return f"--runner={shlex.join([sys.executable, __file__, *flags, job])}"


def study(cluster: Cluster, job: str, arguments: list[str]) -> int:
    """The study runs here, and calls this script for each batch of drives."""
    runner = runner_flag("batch", binary=cluster.binary, scheduler=cluster.address)
    return run_here(cluster.binary, job, runner, *arguments)


def standard_output() -> BinaryIO:
    """Under PYTHONUNBUFFERED, a signal makes `sys.stdout.buffer` drop the rest of a write."""
    return open(sys.stdout.fileno(), "wb", closefd=False)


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
    with standard_output() as out:
        joined = JoinedCsv(out)
        for result in cluster.results(tasks):
            joined.add(succeeded(result).stdout)
    return 0


def check_files(binary: str, options: argparse.Namespace) -> int:
    """linesman divides the files and joins the results, and calls this script for what is between.

    So it refuses whatever it cannot do before a cluster is started.
    """
    runner = runner_flag(
        "part", binary=binary, scheduler=options.scheduler, workers=options.workers
    )
    parts = [f"--parts={options.shards}"] if options.shards else []
    return run_here(binary, options.job, runner, *parts, *options.arguments)


def check_parts(cluster: Cluster) -> int:
    with standard_output() as out:
        for result in cluster.results(Task(["part"], stdin=line) for line in sys.stdin.buffer):
            out.write(succeeded(result).stdout)
            out.flush()
    return 0


@contextmanager
def connected(scheduler: str | None, workers: int | None) -> Iterator[Any]:
    from dask.system import CPU_COUNT
    from distributed import Client, LocalCluster

    # What goes wrong is told once, without Dask's tracebacks.
    for name in ("distributed", "distributed.client", "tornado", "asyncio"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    with ExitStack() as stack:
        local = scheduler or stack.enter_context(
            LocalCluster(
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
                scheduler_kwargs={"dashboard": False},
                # Unlike os.cpu_count, this heeds a container's limit and the process's affinity.
                n_workers=workers or CPU_COUNT,
                threads_per_worker=1,
                silence_logs=logging.CRITICAL,
            )
        )
        try:
            client = Client(local, timeout=PATIENCE_SECONDS)
        except (OSError, ValueError) as error:
            raise ClusterError(f"cannot reach the scheduler: {error}") from error
        try:
            yield client
        finally:
            # A scheduler that is lost never answers.
            with suppress(OSError, CancelledError):
                client.close(timeout=CHECK_SECONDS)


def find_binary(name: str | None) -> str:
    built = Path(__file__).resolve().parent.parent / "target" / "release" / "linesman"
    for candidate in [name] if name else ["linesman", str(built)]:
        if located(candidate):
            # A bare name is looked up again on each worker.
            return os.path.abspath(candidate) if os.path.dirname(candidate) else candidate
    raise ClusterError(f"cannot find {name or 'linesman'}; install it, or give --binary PATH")


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number from 1")
    return int(text)


def run(options: argparse.Namespace) -> int:
    # An extra cannot ask for a Python, and in 3.10 Dask's timeouts are not a TimeoutError.
    if sys.version_info < (3, 11):  # noqa: UP036
        raise ClusterError("this needs Python 3.11 or later; install it in a newer environment")
    if not all(map(find_spec, ("distributed", "tqdm"))):
        raise ClusterError("Dask or tqdm is missing; install linesman with its `cluster` extra")
    binary = find_binary(options.binary)
    if options.job in ("validate", "claims"):
        return check_files(binary, options)
    with connected(options.scheduler, options.workers) as client:
        cluster = Cluster(client, binary)
        match options.job:
            case "simulate" | "match":
                return play_shards(cluster, options.job, options.arguments, options.shards)
            case "batch":
                return play_batch(cluster, options.shards)
            case "part":
                return check_parts(cluster)
            case _:
                return study(cluster, options.job, options.arguments)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    option = parser.add_argument
    option("--scheduler", metavar="ADDRESS", help="default: start a local cluster on loopback")
    option("--workers", type=positive, metavar="N", help="of a local cluster; default: one a core")
    option("--shards", type=positive, metavar="N", help="how many tasks; default: by the job")
    option("--binary", metavar="PATH", help="linesman, the same here and on every worker")
    jobs = ["simulate", "match", "balance", "rebalance", "validate", "claims"]
    option("job", choices=[*jobs, "batch", "part"], metavar="JOB", help=", ".join(jobs))
    option("arguments", nargs=argparse.REMAINDER, help="linesman's own, for that job")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return run(parser.parse_args())
    except BrokenPipeError:
        return 0
    except (ClusterError, OSError, ValueError) as error:
        print(f"error: {error}", file=sys.stderr)
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception:  # noqa: BLE001
        # Python's own status for this would mean findings.
        traceback.print_exc()
    return FAILURE


if __name__ == "__main__":
    sys.exit(main())
