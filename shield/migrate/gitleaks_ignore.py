"""`.gitleaksignore`: findings named by path, rule and line, in one commit or in any."""

from __future__ import annotations

import re
from typing import NamedTuple

from shield.detect.detector import Detector
from shield.guard.sighting import Sighting
from shield.migrate.plan import Plan
from shield.migrate.rescan import Rescan, repository_path
from shield.migrate.sources import Source

_ENTRY = re.compile(
    r"(?:(?P<commit>[0-9a-f]{40}|[0-9a-f]{64}):)?(?P<path>.+):(?P<rule>[^:]+):(?P<line>[0-9]{1,9})",
    re.IGNORECASE,
)
_CATCH_ALL = "generic-api-key"


class Entry(NamedTuple):
    commit: str | None
    path: str
    rule: str
    line: int


def parse_entry(text: str) -> Entry | None:
    if not (found := _ENTRY.fullmatch(text)):
        return None
    commit = found["commit"] and found["commit"].lower()
    return Entry(commit, repository_path(found["path"]), found["rule"], int(found["line"]))


def import_ignore_file(source: Source, rescan: Rescan, plan: Plan) -> None:
    accepted: list[Sighting] = []
    for number, text in enumerate(map(str.strip, source.text.split("\n")), 1):
        if not text or text.startswith("#"):
            continue
        place = f"{source.name}:{number}"
        if (entry := parse_entry(text)) is None:
            plan.leave(place, "not of the form [COMMIT:]PATH:RULE:LINE, so gitleaks ignores it too")
        elif (held := rescan.sightings(entry.path, entry.commit)) is None:
            plan.leave(place, _absence(entry, rescan))
        elif meant := _meant(entry, held, rescan.scanner.detector):
            accepted += meant
        else:
            plan.leave(place, f"Shield finds no {entry.rule} at {entry.path}:{entry.line}")
    plan.accepted[source.name] = rescan.with_paths(accepted)


def _absence(entry: Entry, rescan: Rescan) -> str:
    if not entry.commit:
        return f"{entry.path} is not in the work tree"
    if rescan.repo.resolve(entry.commit + "^{commit}"):
        return f"{entry.path} is not in commit {entry.commit[:12]}"
    return f"this clone lacks commit {entry.commit[:12]}"


def _meant(entry: Entry, held: list[Sighting], detector: Detector) -> list[Sighting]:
    """Lines drift, so a finding that gitleaks would have named by another rule is not the one meant."""
    named, possible = [], []
    for sighting in held:
        if (sighting.line or 0) != entry.line:  # gitleaks puts a finding for a path on line 0
            continue
        rule = detector.describe(sighting.rule)
        aliases = rule.get("aliases", ())
        if entry.rule in (sighting.rule, *aliases) or not sighting.line:
            named.append(sighting)
        elif entry.rule == _CATCH_ALL and (not aliases or "pattern" not in rule):
            possible.append(sighting)
    return named or possible
