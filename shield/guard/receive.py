"""The check that a server makes of an incoming push."""

from __future__ import annotations

from shield import places
from shield.errors import PolicyError
from shield.git.history import select_incoming
from shield.guard.history import scan_selection
from shield.guard.preload import preload_scanner
from shield.guard.scanner import Scanner
from shield.guard.terms import IncomingTerms, Terms, committed_entries, files_at
from shield.guard.verdicts import decide
from shield.model import GUARD_CHANGE
from shield.policy.load import policy_with

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from shield.git.history import RefUpdate
    from shield.git.repository import Repository
    from shield.model import Verdict
    from shield.policy.schema import Policy


def check_receive(repo: Repository, updates: Sequence[RefUpdate]) -> Verdict:
    """Judge a push by the protected branch's policy as it stood before, so that no push loosens its own."""
    preload_scanner()
    protected = _protected_ref()
    standing_policy = files_at(repo, [protected], places.REPOSITORY_POLICY)
    selection = select_incoming(repo, updates)
    try:
        policy = policy_with(next(iter(standing_policy)), f"{protected}:{places.REPOSITORY_POLICY}")
    except PolicyError as error:
        policy = _policy_while_mending(repo, updates, protected, error)
    scanner = Scanner(policy)
    sightings = scan_selection(repo, scanner, selection)
    if any(s.rule == GUARD_CHANGE and s.path == places.REPOSITORY_POLICY for s in sightings):
        for content in set(files_at(repo, selection.tips, places.REPOSITORY_POLICY)):
            policy_with(content)  # once accepted, a broken one would stop everybody's pushes
    mode = policy.exceptions.incoming
    pushed = Terms(policy, None, lambda: committed_entries(repo, selection.tips))
    terms = IncomingTerms(pushed, lambda: committed_entries(repo, [protected]), mode)
    verdict = decide("receive", None, sightings, terms)
    verdict.may_override = verdict.only_warns = False
    return verdict


def _protected_ref() -> str:
    branch = policy_with(None).exceptions.protected_branch
    return f"refs/heads/{branch.removeprefix('refs/heads/')}" if branch else "HEAD"


def _policy_while_mending(
    repo: Repository, updates: Sequence[RefUpdate], protected: str, error: PolicyError
) -> Policy:
    """A broken policy blocks every push but the one that mends it, which gets none of its exceptions."""
    from shield.policy.load import tighten

    branch = repo.lines("rev-parse", "--symbolic-full-name", protected)
    for update in updates:
        if update.ref in branch:
            mended = next(iter(files_at(repo, [update.new], places.REPOSITORY_POLICY)))
            return tighten(policy_with(None), policy_with(mended))
    raise error
