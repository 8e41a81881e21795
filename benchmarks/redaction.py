"""Redaction speed: 100 MB of real text with 1,000 configured secrets, and the cost of a clean log record.

    python -m benchmarks.redaction [--runs N] [--text FILE]

The text is the source and documentation of the running Python and its packages, unless a file is given.
Each secret is planted once, and the run fails if any survives.
"""

from __future__ import annotations

import argparse
import logging
import random
import string
import subprocess
import sys
import sysconfig
import tempfile
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path

import shield
from benchmarks.timing import Job, clean_environment, compare, go_offline, peer

TEXT_SIZE = 100_000_000
SECRET_COUNT = 1000
SUFFIXES = (".py", ".pyi", ".txt", ".rst", ".md", ".c", ".h", ".js", ".html")
ALPHANUMERIC = string.ascii_letters + string.digits


def make_secrets() -> dict[str, str]:
    """Equal shares of random strings, hex, prefixed tokens and passwords with punctuation."""
    rng = random.Random(0)
    shapes = [("", ALPHANUMERIC, 32), ("", "0123456789abcdef", 40), ("acme_live_", ALPHANUMERIC, 24)]
    shapes.append(("", ALPHANUMERIC + "!#$%&*+-/:=?@^_", 20))
    chosen = (shapes[number % len(shapes)] for number in range(SECRET_COUNT))
    return {
        f"BENCH_{number}": prefix + "".join(rng.choices(alphabet, k=size))
        for number, (prefix, alphabet, size) in enumerate(chosen)
    }


def real_lines(given: Path | None) -> Iterator[bytes]:
    roots = sorted({sysconfig.get_path("stdlib"), sysconfig.get_path("purelib")})
    files = (
        [given] if given else [f for r in roots for f in sorted(Path(r).rglob("*")) if f.suffix in SUFFIXES]
    )
    while True:
        for file in filter(Path.is_file, files):
            with file.open("rb") as lines:
                yield from lines


def write_text(path: Path, lines: Iterator[bytes], secrets: list[str]) -> None:
    size = 0
    with path.open("wb") as file:
        for number, secret in enumerate(secrets, 1):
            size += file.write(f"\nretrying with {secret}\n".encode())
            while size < TEXT_SIZE * number // len(secrets):
                size += file.write(next(lines))


def measure_stream(folder: Path, given: Path | None, secrets: dict[str, str], runs: int) -> None:
    text = folder / "text"
    write_text(text, real_lines(given), list(secrets.values()))
    environ = clean_environment(folder) | secrets
    redact = [sys.executable, "-m", "shield", "redact", "--env", "BENCH_*"]
    output = subprocess.run([*redact, text], cwd=folder, env=environ, check=True, capture_output=True).stdout
    if output.count(b"retrying with [REDACTED:BENCH_") != len(secrets):
        sys.exit("a planted secret survived")
    del output

    jobs = {"shield redact": Job(redact, cwd=folder, stdin=text, env=environ)}
    if betterleaks := peer("betterleaks"):
        jobs["betterleaks stdin"] = Job([*betterleaks, "stdin", "--no-banner", "--exit-code=0"], folder, text)
    measures = compare(jobs, runs)
    for label, measure in measures.items():
        speed = TEXT_SIZE / measure.seconds / 1e6
        print(f"{label:20}{measure.seconds:7.2f} s {speed:5.0f} MB/s {measure.peak_mb:5.0f} MB peak")
    if betterleaks:
        ratio = measures["shield redact"].seconds / measures["betterleaks stdin"].seconds
        print(f"{'ratio':20}{ratio:7.2f}   (target: at most 0.33, in under 100 MB)")


def measure_logging(secrets: dict[str, str]) -> None:
    logger = logging.Logger("app")
    logger.addHandler(logging.NullHandler())
    records: dict[str, Callable[[], None]] = {
        "plain": lambda: logger.info("worker started and waiting for jobs"),
        "arguments": lambda: logger.info("GET %s -> %d in %.1f ms", "/api/v1/users/1234", 200, 12.5),
        "extra": lambda: logger.info("job %d done", 17, extra={"user": "alice", "attempt": 2}),
    }
    redactor = shield.Redactor(secrets)
    for label, log in records.items():
        bare = microseconds(log)
        undo = shield.redact_logging(redactor)
        added = microseconds(log) - bare
        undo()
        print(f"log record, {label:10}{added:5.1f} us added to logging's own {bare:.1f} (target: under 10)")


def microseconds(call: Callable[[], None]) -> float:
    return min(timeit.repeat(call, number=5000, repeat=9)) / 5000 * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--text", type=Path, help="a file to repeat up to 100 MB")
    options = parser.parse_args()
    go_offline()
    secrets = make_secrets()
    with tempfile.TemporaryDirectory() as folder:
        measure_stream(Path(folder), options.text, secrets, options.runs)
    measure_logging(secrets)


if __name__ == "__main__":
    main()
