"""Each scanner's findings in one shape. Peers run at their defaults, and have no warnings."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.timing import clean_environment, peer
from shield.model import BLOCK, UNSCANNED


@dataclass(frozen=True)
class Report:
    path: str
    line: int
    rule: str
    commit: str | None = None
    level: str = BLOCK


def _output(argv: list[str], folder: Path, expect: tuple[int, ...] = (0, 1)) -> str:
    with tempfile.TemporaryDirectory() as home:
        done = subprocess.run(argv, cwd=folder, env=clean_environment(Path(home)), capture_output=True)
    if done.returncode not in expect or (done.returncode == 2 and not done.stdout):
        raise SystemExit(f"{argv[0]} failed:\n{done.stderr.decode(errors='replace')[-2000:]}")
    return done.stdout.decode(errors="replace")


def shield(folder: Path, history: bool) -> Iterator[Report]:
    """Findings of content rules. Path rules have no line, and the peers have nothing like them."""
    subject = ["--range", "HEAD"] if history else ["."]
    argv = [sys.executable, "-m", "shield", "scan", "--format", "jsonl", *subject]
    for found in map(json.loads, _output(argv, folder, expect=(0, 1, 2)).splitlines()):
        if found["rule"] == UNSCANNED:
            level = UNSCANNED if found["level"] == BLOCK else found["level"]
            yield Report(found["path"], 0, UNSCANNED, found["commit"], level)
        elif found["line"] is not None:
            yield Report(found["path"], found["line"], found["rule"], found["commit"], found["level"])


def gitleaks(folder: Path, history: bool) -> Iterator[Report]:
    subject = ["git", "--log-opts=HEAD"] if history else ["dir"]
    for found in json.loads(
        _output([*peer("gitleaks"), *subject, "--redact", "-f", "json", "-r", "-", "."], folder)
    ):
        yield Report(found["File"], found["StartLine"], found["RuleID"], found["Commit"])


def betterleaks(folder: Path, history: bool) -> Iterator[Report]:
    subject = ["git", "--log-opts=HEAD"] if history else ["fs"]
    for found in json.loads(_output([*peer("betterleaks"), *subject, "-s", "-o", "-", "."], folder))[
        "findings"
    ]:
        place = found["location"]
        yield Report(place["path"], place["start_line"], found["rule_id"], found["attributes"].get("git.sha"))


def kingfisher(folder: Path, history: bool) -> Iterator[Report]:
    argv = [
        *peer("kingfisher"),
        "scan",
        ".",
        "--no-update-check",
        "--no-validate",
        "--no-dedup",
        "--format",
        "jsonl",
    ]
    for found in map(json.loads, _output(argv, folder, expect=(0, 200)).splitlines()):
        if "finding" in found:
            place = found["finding"]
            yield Report(place["path"].removeprefix(f"{folder}/"), place["line"], found["rule"]["id"])


def detect_secrets(folder: Path, history: bool) -> Iterator[Report]:
    argv = [*peer("detect-secrets"), "scan", "--all-files", "--no-verify", "."]
    for path, secrets in json.loads(_output(argv, folder))["results"].items():
        yield from (Report(path, secret["line_number"], secret["type"]) for secret in secrets)


SCANNERS: dict[str, Callable[[Path, bool], Iterator[Report]]] = {
    "shield": shield,
    "gitleaks": gitleaks,
    "betterleaks": betterleaks,
    "kingfisher": kingfisher,
    "detect-secrets": detect_secrets,
}
# The others do not report what each commit adds.
READ_HISTORY = ("shield", "gitleaks", "betterleaks")
