"""Redaction speed: 100 MB of real text with 1,000 configured secrets, start-up, and a clean log record.

    python -m benchmarks.redaction [--runs N] [--text FILE] [--save]

The text is the source and documentation of the running Python and its packages, with a tenth of it the log
of a web service, made here; or else the given file. No part repeats. Each secret is planted once, and the
run fails if any survives.
"""

from __future__ import annotations

import argparse
import itertools
import json
import logging
import random
import string
import subprocess
import sys
import sysconfig
import tempfile
import timeit
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path

import shield
from benchmarks.timing import Job, Measure, clean_environment, compare, go_offline, peer

RESULTS = Path(__file__).parent / "results" / "redaction.json"
TEXT_SIZE = 100_000_000
SECRET_COUNT = 1000
SUFFIXES = (".py", ".pyi", ".txt", ".rst", ".md", ".c", ".h", ".js", ".html")
ALPHANUMERIC = string.ascii_letters + string.digits
SHIELD = str(Path(sys.executable).with_name("shield"))

# By scenario and by what was timed, the figures.
Results = dict[str, dict[str, dict[str, float]]]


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


def source_lines(given: Path | None) -> Iterator[bytes]:
    roots = {sysconfig.get_path("stdlib"), sysconfig.get_path("purelib")}
    files = {file for root in roots for file in Path(root).rglob("*") if file.suffix in SUFFIXES}
    for file in filter(Path.is_file, [given] if given else sorted(files)):
        with file.open("rb") as lines:
            yield from lines
    sys.exit("there is less than 100 MB of text; give more with --text")


def log_lines() -> Iterator[bytes]:
    """Access lines, JSON events and coloured progress, with the ids and digests that logs are full of."""
    rng = random.Random(0)
    for number in itertools.count():
        time = f"2026-03-01T{number // 3600 % 24:02}:{number // 60 % 60:02}:{number % 60:02}Z"
        request, path = uuid.UUID(int=rng.getrandbits(128)), f"/api/v1/users/{rng.randrange(10**6)}"
        yield f'10.0.{number % 250}.7 - - [{time}] "GET {path} HTTP/1.1" 200 {number % 9999}\n'.encode()
        event = {"time": time, "level": "info", "request_id": str(request), "path": path, "ms": number % 300}
        yield json.dumps(event).encode() + b"\n"
        yield f"{time} \x1b[32mINFO\x1b[0m pulled sha256:{rng.randbytes(32).hex()}\n".encode()


def write_text(path: Path, given: Path | None, secrets: list[str]) -> None:
    size, source, log = 0, source_lines(given), log_lines()
    with path.open("wb") as file:
        for number, secret in enumerate(secrets, 1):
            size += file.write(f"\nretrying with {secret}\n".encode())
            lines = source if given or number > len(secrets) // 10 else log
            while size < TEXT_SIZE * number // len(secrets):
                size += file.write(next(lines))


def measure_stream(folder: Path, given: Path | None, secrets: dict[str, str], runs: int) -> Results:
    text = folder / "text"
    write_text(text, given, list(secrets.values()))
    environ = clean_environment(folder) | secrets
    redact = [SHIELD, "redact", "--env", "BENCH_*"]
    output = subprocess.run([*redact, text], cwd=folder, env=environ, check=True, capture_output=True).stdout
    if output.count(b"retrying with [REDACTED:BENCH_") != len(secrets):
        sys.exit("a planted secret survived")
    del output

    commands = {"shield": redact}
    if betterleaks := peer("betterleaks"):
        commands["betterleaks"] = [*betterleaks, "stdin", "--no-banner", "--exit-code=0"]
    results = {}
    for name, prefix in (("file", []), ("pipe", ["sh", "-c", 'cat | "$@"', "sh"])):
        jobs = {label: Job([*prefix, *argv], folder, text, environ) for label, argv in commands.items()}
        results[f"100 MB from a {name}"] = figures(compare(jobs, runs))
    return results


def measure_start(folder: Path, secrets: dict[str, str], runs: int) -> Results:
    environ, line = clean_environment(folder), b"one short line\n"
    jobs = {
        "shield redact": Job([SHIELD, "redact"], folder, line, environ),
        "shield redact, 1,000 secrets": Job(
            [SHIELD, "redact", "--env", "BENCH_*"], folder, line, environ | secrets
        ),
        "shield run -- true": Job([SHIELD, "run", "--", "true"], folder, env=environ),
        "bare Python": Job([sys.executable, "-c", "pass"], folder, env=environ),
    }
    return {"start-up": figures(compare(jobs, runs))}


def figures(measures: dict[str, Measure]) -> dict[str, dict[str, float]]:
    table = {
        label: {"ms": round(m.seconds * 1000, 1), "mb": round(m.peak_mb)} for label, m in measures.items()
    }
    if "betterleaks" in table:
        table["shield"]["ratio"] = round(table["shield"]["ms"] / table["betterleaks"]["ms"], 3)
    return table


def measure_logging(secrets: dict[str, str]) -> Results:
    logger = logging.Logger("app")
    logger.addHandler(Discarding())
    records: dict[str, Callable[[], None]] = {
        "plain": lambda: logger.info("worker started and waiting for jobs"),
        "arguments": lambda: logger.info("GET %s -> %d in %.1f ms", "/api/v1/users/1234", 200, 12.5),
        "extra": lambda: logger.info("job %d done", 17, extra={"user": "alice", "attempt": 2}),
    }
    bare = {label: microseconds(log) for label, log in records.items()}
    shield.redact_logging(shield.Redactor(secrets))
    return {
        "clean log record": {
            label: {
                "added_us": round(microseconds(log) - bare[label], 1),
                "logging_us": round(bare[label], 1),
            }
            for label, log in records.items()
        }
    }


class Discarding(logging.Handler):
    """Unlike NullHandler, it takes a record through a handler's usual steps."""

    def emit(self, record: logging.LogRecord) -> None:
        pass


def microseconds(call: Callable[[], None]) -> float:
    return min(timeit.repeat(call, number=5000, repeat=9)) / 5000 * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--text", type=Path, help="a file of at least 100 MB")
    parser.add_argument("--save", action="store_true", help=f"write {RESULTS.name}")
    options = parser.parse_args()
    go_offline()
    secrets = make_secrets()
    with tempfile.TemporaryDirectory() as folder:
        results = measure_stream(Path(folder), options.text, secrets, options.runs)
        results |= measure_start(Path(folder), secrets, 4 * options.runs)
    results |= measure_logging(secrets)
    for name, table in results.items():
        print(name)
        for label, row in table.items():
            print(f"  {label:30}" + "".join(f"{value:9} {unit}" for unit, value in row.items()))
    if options.save:
        RESULTS.write_text(json.dumps(results, indent=1) + "\n")


if __name__ == "__main__":
    main()
