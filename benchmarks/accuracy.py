"""Accuracy beside the peers: F1 on CredData, and how many commits of real projects each would stop."""

from __future__ import annotations

import argparse
import json
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.accuracy_scanners import READ_HISTORY, SCANNERS
from benchmarks.timing import clean_environment, go_offline, peer
from shield.model import BLOCK, UNSCANNED, WARN
from training.creddata import Labels
from training.export import clone_of, listed

HERE = Path(__file__).parent
RESULTS = HERE / "results" / "accuracy.json"


def on_creddata(name: str, labels: Labels) -> dict[str, Any]:
    files = set(labels.files)
    reports = [r for r in SCANNERS[name](labels.folder, False) if r.path.removeprefix("./") in files]
    places = [((report.path.removeprefix("./"), report.line), report.level) for report in reports]
    return {
        "block_core": labels.tally([place for place, level in places if level == BLOCK], core=True).figures(),
        "secrets": labels.tally([place for place, _ in places], core=False).figures(),
    }


def on_history(names: list[str], clone: Path, commit: str) -> dict[str, Any]:
    """A fresh clone without a work tree, so that no scanner finds its own ignore file or settings."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "project"

        def git(*args: str | Path) -> bytes:
            return subprocess.check_output(["git", *args], env=clean_environment(Path(scratch)))

        git("clone", "--quiet", "--shared", "--no-checkout", clone, folder)
        git("-C", folder, "update-ref", "HEAD", commit)
        figures: dict[str, Any] = {"commits": int(git("-C", folder, "rev-list", "--count", "HEAD"))}
        for name in names:
            reports = list(SCANNERS[name](folder, True))
            stops = {(report.rule, report.commit) for report in reports if report.level == BLOCK}
            figures[name] = {
                "blocked": len({commit for _, commit in stops}),
                "warned": len({report.commit for report in reports if report.level == WARN}),
                "unread": len({report.commit for report in reports if report.level == UNSCANNED}),
                "blocked_by_rule": dict(Counter(rule for rule, _ in sorted(stops))),
            }
    return figures


def totals(projects: dict[str, Any], names: list[str]) -> dict[str, Any]:
    def summed(name: str, count: str) -> int:
        return sum(project[name][count] for project in projects.values())

    return {
        "commits": sum(project["commits"] for project in projects.values()),
        **{name: {count: summed(name, count) for count in ("blocked", "warned", "unread")} for name in names},
    }


def main() -> None:
    go_offline()
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("clones", type=Path, help="a folder with each clone at OWNER+NAME/repo")
    parser.add_argument("data", type=Path, help="the folder that `python -m training.export` filled")
    arguments = parser.parse_args()
    names = [name for name in SCANNERS if name == "shield" or peer(name)]
    labels = Labels(arguments.data.resolve() / "creddata")
    creddata = {name: on_creddata(name, labels) for name in names}
    # The shipped model was trained on these very files, so its own row flatters it.
    creddata["shield (trained on these files)"] = creddata["shield"]
    validation = json.loads((HERE.parent / "training" / "validation.json").read_text(encoding="utf-8"))
    creddata["shield"] = {"cross_validated": True} | {
        row: validation[row] for row in ("block_core", "secrets")
    }
    readers = [name for name in names if name in READ_HISTORY]
    results = {"creddata": creddata}
    for use in ("held_out", "tuning"):
        projects = {
            project: on_history(readers, clone_of(arguments.clones.resolve(), project), commit)
            for project, commit, _ in listed(HERE / "histories" / f"{use}.txt")
        }
        results[use] = {"total": totals(projects, readers), "projects": projects}
    report = json.dumps(results, indent=2)
    RESULTS.parent.mkdir(exist_ok=True)
    RESULTS.write_text(report + "\n", encoding="utf-8")
    print(report)


if __name__ == "__main__":
    main()
