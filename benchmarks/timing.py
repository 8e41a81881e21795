"""Timing commands side by side, in one run."""

from __future__ import annotations

import contextlib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

_OFFLINE = "SHIELD_BENCHMARK_OFFLINE"
# A child inherits its parent's high-water mark, so the largest process is measured from a small parent.
_LARGEST_PROCESS = """
import os, sys
pid = os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ)
open(sys.argv[1], "w").write(str(os.wait4(pid, 0)[2].ru_maxrss))
"""


@dataclass
class Job:
    """`expect` holds the exit codes of a right result; `before` runs, untimed, ahead of each run."""

    argv: Sequence[str | Path]
    cwd: str | Path | None = None
    stdin: Path | bytes | None = None
    env: Mapping[str, str] | None = None
    expect: int | Collection[int] = 0
    before: Callable[[], object] | None = None


@dataclass
class Measure:
    """The median time, and the peak memory of the command's processes together."""

    seconds: float
    peak_mb: float


def go_offline() -> None:
    """Start this program again in a network namespace of its own, so that no peer can reach anything."""
    if not os.environ.get(_OFFLINE):
        user = [] if os.geteuid() == 0 else ["--map-root-user"]
        os.execvpe("unshare", ["unshare", "--net", *user, *sys.orig_argv], os.environ | {_OFFLINE: "1"})


def peer(name: str) -> list[str]:
    """The command of a peer on PATH, empty if it is not there. Call `go_offline` first."""
    program = shutil.which(name)
    if program and not os.environ.get(_OFFLINE):
        raise SystemExit("peers run only with the network off")
    return [os.path.realpath(program)] if program else []


def clean_environment(home: Path) -> dict[str, str]:
    folders = [
        os.path.dirname(sys.executable),
        os.path.dirname(shutil.which("git") or ""),
        "/usr/bin",
        "/bin",
    ]
    people = {
        f"GIT_{role}_{key}": "bench@example.com"
        for role in ("AUTHOR", "COMMITTER")
        for key in ("NAME", "EMAIL")
    }
    return {
        "HOME": str(home),
        "PATH": os.pathsep.join(folders),
        "LANG": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
        **people,
    }


def compare(jobs: Mapping[str, Job], runs: int) -> dict[str, Measure]:
    """Run the jobs in turn, so that the machine's drift hits all alike. A first, untimed run weighs each."""
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        peaks = {label: _peak_mb(job, scratch) for label, job in jobs.items()}
        times: dict[str, list[float]] = {label: [] for label in jobs}
        for _ in range(runs):
            for label, job in jobs.items():
                times[label].append(_seconds(label, job, scratch))
    return {label: Measure(statistics.median(times[label]), peaks[label]) for label in jobs}


@contextlib.contextmanager
def _started(
    job: Job, scratch: Path, prefix: Sequence[str] = ()
) -> Iterator[tuple[subprocess.Popen[bytes], float]]:
    if job.before:
        job.before()
    source = job.stdin if isinstance(job.stdin, Path) else scratch / "stdin"
    if source is not job.stdin:
        source.write_bytes(job.stdin or b"")
    with source.open("rb") as stdin, (scratch / "errors").open("wb") as errors:
        argv, env = [*prefix, *job.argv], job.env or clean_environment(scratch)
        start = time.perf_counter()
        yield (
            subprocess.Popen(
                argv, cwd=job.cwd, env=env, stdin=stdin, stdout=subprocess.DEVNULL, stderr=errors
            ),
            start,
        )


def _seconds(label: str, job: Job, scratch: Path) -> float:
    with _started(job, scratch) as (process, start):
        code = process.wait()
        seconds = time.perf_counter() - start
    if code not in ([job.expect] if isinstance(job.expect, int) else job.expect):
        raise SystemExit(f"{label}: wrong result, exit {code}\n{(scratch / 'errors').read_text()[-2000:]}")
    return seconds


def _peak_mb(job: Job, scratch: Path) -> float:
    """The larger of the largest process's peak, and of all processes' proportional sizes sampled together."""
    report, together = scratch / "largest", 0
    with _started(job, scratch, [sys.executable, "-I", "-S", "-c", _LARGEST_PROCESS, str(report)]) as (
        process,
        _,
    ):
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = psutil.Process(process.pid).children(recursive=True)
                together = max(together, sum(member.memory_full_info().pss for member in family))
            time.sleep(0.01)
    return max(int(report.read_text()) * 1024, together) / 1e6
