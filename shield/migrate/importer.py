"""`shield import`: read everything, then write the policy and the allowlist."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from shield import places
from shield.actor import require_person
from shield.errors import PolicyError, ShieldError
from shield.files import write_atomically
from shield.git.repository import Repository
from shield.guard import granting
from shield.guard.masking import Masker
from shield.guard.scanner import Scanner
from shield.guard.terms import Terms, change_fingerprint, files_at
from shield.guard.verdicts import decide
from shield.migrate import baseline, policy_file
from shield.migrate.gitleaks_config import import_config
from shield.migrate.gitleaks_ignore import import_ignore_file
from shield.migrate.plan import Plan
from shield.migrate.rescan import Rescan
from shield.migrate.sources import BASELINE, CONFIG, IGNORE_FILE, Source, find_sources
from shield.model import Finding
from shield.policy import approvals
from shield.policy.allowlist import read_allowlist
from shield.policy.load import policy_with, read_settings_file


class Outcome(NamedTuple):
    sources: list[str]
    added: Counter[str]
    entries: int
    left: list[str]


def import_files(repo: Repository, paths: Sequence[str], dry_run: bool = False) -> Outcome:
    """A bad source is an error before anything is written."""
    require_person("import another scanner's exceptions")
    if repo.bare:
        raise ShieldError("settings are kept in a work tree, and this repository has none")
    policy_path = os.path.join(repo.root, places.REPOSITORY_POLICY)
    if os.path.islink(policy_path):
        raise PolicyError(f"{policy_path}: is a link, which could lead out of the repository")
    sources = find_sources(repo.root, paths)
    baselines = {s.name: baseline.parse_baseline(s) for s in sources if s.kind == BASELINE}

    # Rules come first: entries may name them.
    plan = Plan()
    for source in sources:
        if source.kind == CONFIG:
            import_config(source, repo.root, plan)
        elif source.kind == BASELINE:
            baseline.import_settings(source.name, baselines[source.name], plan)
    present = read_settings_file(policy_path) or b""
    merged, added = policy_file.merge(present, plan)
    rescan = Rescan(repo, Scanner(policy_with(merged)))
    for source in sources:
        if source.kind == IGNORE_FILE:
            import_ignore_file(source, rescan, plan)
        elif source.kind == BASELINE:
            baseline.import_results(source.name, baselines[source.name], rescan, plan)
    _accept_quoted_values(merged, sources, rescan, plan)
    entries = _new_entries(rescan, plan)

    if not dry_run:
        for name, findings in entries.items():
            granting.allow(repo, findings, f"imported from {name}")
        if added:
            write_atomically(policy_path, merged)
            if _is_a_persons(repo, present):
                granting.approve_file(repo, places.REPOSITORY_POLICY, merged)
    mask = Masker(rescan.scanner.detector, []).text
    names = [mask(source.name) for source in sources]
    return Outcome(names, added, sum(map(len, entries.values())), list(map(mask, plan.left)))


def _accept_quoted_values(policy: bytes, sources: list[Source], rescan: Rescan, plan: Plan) -> None:
    """A filter may quote the value that it excuses, which must not block the commit of the policy."""
    quoted = [text for item in plan.filters for key in ("regexes", "stopwords") for text in item.get(key, ())]
    for sighting in rescan.scanner.content(places.REPOSITORY_POLICY, policy):
        value = sighting.value.decode(errors="replace")
        if value and any(value in text for text in quoted):
            source = next((source for source in sources if value in source.text), sources[0])
            plan.accepted.setdefault(source.name, []).append(sighting)


def _new_entries(rescan: Rescan, plan: Plan) -> dict[str, list[Finding]]:
    """By source, the accepted findings that no exception covers yet. An expired entry stays expired."""
    root, scanner = rescan.repo.root, rescan.scanner
    if not scanner.policy.exceptions.allowlist:
        if plan.filters or any(plan.accepted.values()):
            plan.leave("entries and filters", "policy has switched this repository's exceptions off")
        return {}
    listed = set(read_allowlist(root))
    entries: dict[str, list[Finding]] = {}
    for name, sightings in plan.accepted.items():
        for finding in decide("files", None, sightings, Terms(scanner.policy, root)).findings:
            if finding.fingerprint not in listed:
                listed.add(finding.fingerprint)
                entries.setdefault(name, []).append(finding)
    return entries


def _is_a_persons(repo: Repository, policy: bytes) -> bool:
    """An import must not approve, along with its own additions, an edit that an agent left in the file."""
    name, head = places.REPOSITORY_POLICY, repo.resolve("HEAD")
    trusted = {
        change_fingerprint(name, data or b"") for data in (b"", *files_at(repo, [head] if head else [], name))
    }
    return change_fingerprint(name, policy) in trusted | approvals.Approvals(repo.common_dir).of(
        approvals.CHANGE
    )
