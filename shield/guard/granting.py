"""How a person grants an exception, and how the grant is remembered so that an agent may use it."""

from __future__ import annotations

from shield import places
from shield.guard.masking import fingerprint_of
from shield.guard.terms import change_fingerprint, new_grants
from shield.guard.verdicts import PRAGMA_EXCUSE
from shield.model import GUARD_CHANGE
from shield.policy import approvals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from datetime import date

    from shield.git.repository import Repository
    from shield.guard.sighting import Sighting
    from shield.model import Finding, Verdict


def allow(repo: Repository, findings: Iterable[Finding], reason: str, expires: date | None = None) -> int:
    """Write a person's allowlist entries for the findings, and give their number."""
    import os

    from filelock import FileLock

    from shield.actor import require_person
    from shield.detect.detector import Detector
    from shield.errors import ShieldError
    from shield.guard.masking import Masker
    from shield.guard.trail import record
    from shield.policy.allowlist import Entry, read_allowlist, write_allowlist
    from shield.policy.load import load_policy
    from shield.terminal import printable

    require_person("allow a finding")
    policy = load_policy(repo.root)
    if not policy.exceptions.allowlist:
        raise ShieldError(
            f"the {policy.origins['exceptions.allowlist'][0]} policy has switched allowlists off"
        )
    reason = printable(Masker(Detector(policy), []).text(" ".join(reason.split())))
    if reason.lower().startswith("expire"):
        reason = f"({reason})"  # or it would be read as a date
    unique = {finding.fingerprint: finding for finding in findings}
    granted = [
        Entry(key, expires, f"{reason}  # {f.rule} in {printable(f.path)}") for key, f in unique.items()
    ]
    if granted:
        with FileLock(os.path.join(repo.git_dir, places.LOCAL_FOLDER, "allowlist.lock")):
            entries = read_allowlist(repo.root)
            for entry in granted:
                entry.comments = entries.get(entry.fingerprint, entry).comments
            approvals.Approvals(repo.common_dir).add(approvals.ENTRY, (entry.grant for entry in granted))
            write_allowlist(repo.root, (entries | {entry.fingerprint: entry for entry in granted}).values())
        record(
            "allow",
            repo.root,
            None,
            "allow",
            unique.values(),
            reason + (f" (until {expires})" if expires else ""),
        )
    return len(granted)


def approve_file(repo: Repository, path: str, content: bytes) -> None:
    """Record that a person approves this content of a policy or ignore file."""
    approvals.Approvals(repo.common_dir).add(approvals.CHANGE, [change_fingerprint(path, content)])


def approve_changes(repo: Repository, sightings: Iterable[Sighting]) -> None:
    record = approvals.Approvals(repo.common_dir)
    for change in sightings:
        if change.rule == GUARD_CHANGE:
            record.add(approvals.CHANGE, [fingerprint_of(change)])
            if change.path == places.ALLOWLIST:
                record.add(approvals.ENTRY, new_grants(change))


def approve_committed(repo: Repository, verdict: Verdict, sightings: Sequence[Sighting]) -> None:
    """What a person commits, a person has approved: an agent may push it."""
    pragmas = (finding.fingerprint for finding, excuse in verdict.excused if excuse == PRAGMA_EXCUSE)
    approvals.Approvals(repo.common_dir).add(approvals.PRAGMA, pragmas)
    approve_changes(repo, sightings)


def approve_history(repo: Repository) -> None:
    """The exceptions in the commits that exist when a person installs the guard are that person's."""
    tips = repo.lines("for-each-ref", "--format=%(objectname)", "refs/heads")
    approvals.Approvals(repo.common_dir).add(approvals.COMMIT, tips)
