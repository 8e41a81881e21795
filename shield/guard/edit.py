"""The check of an edit that an agent proposes, before it reaches the disk."""

from __future__ import annotations

from shield.guard.changes import added_to_file
from shield.guard.scanner import Scanner
from shield.guard.terms import Standing, Terms, local_terms
from shield.guard.verdicts import decide
from shield.policy.load import load_policy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.model import Verdict


def check_edit(
    root: str | None, path: str, old: bytes, new: bytes, agent: str | None, logged: bool = True
) -> Verdict:
    """Judge the lines that `new` adds to `old`. `path` is relative to `root`, the top of the work tree."""
    terms = Terms(load_policy(root), None)
    scanner = Scanner(terms.policy)
    sightings = added_to_file(scanner, path, new, [old] if old else [])
    if sightings:  # only now is it worth starting git, to learn which exceptions count
        from shield.git.repository import Repository, find_root

        if root and find_root(root):
            terms = local_terms(Repository.open(root), agent, Standing(["HEAD"]))
        elif agent:
            terms.policy.exceptions.pragmas = False
    verdict = decide("edit", agent, sightings, terms)
    if verdict.blocking and root and logged:
        from shield.guard.trail import record_verdict

        record_verdict(root, verdict)  # `shield allow` finds the fingerprint there
    return verdict
