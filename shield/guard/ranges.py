"""The check of a range of commits, as run by hand or in CI."""

from __future__ import annotations

from shield import places
from shield.git.history import select_range, shallow_commits
from shield.guard.history import scan_selection
from shield.guard.preload import preload_scanner
from shield.guard.push import Published
from shield.guard.scanner import Scanner
from shield.guard.sighting import unscanned
from shield.guard.terms import IncomingTerms, committed_entries, files_at, local_terms
from shield.guard.verdicts import decide
from shield.policy.load import policy_with, tighten
from shield.policy.schema import INCOMING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from shield.git.history import Selection
    from shield.git.repository import Repository
    from shield.model import Verdict
    from shield.policy.schema import Policy


def check_range(
    repo: Repository, revisions: Sequence[str], agent: str | None, incoming: str = "pushed"
) -> Verdict:
    """Judge each commit's added lines and message. `incoming` can only tighten `exceptions.incoming`."""
    preload_scanner()
    selection = select_range(repo, revisions)
    local = local_terms(repo, agent, Published(repo, selection, ()))
    local.policy = _judging_policy(repo, selection, local.policy)
    mode = max(incoming, local.policy.exceptions.incoming, key=INCOMING.index)
    protected = () if mode == "pushed" else selection.excluded
    terms = IncomingTerms(local, lambda: committed_entries(repo, protected), mode)
    scanner = Scanner(terms.policy)
    sightings = scan_selection(repo, scanner, selection)
    for commit in shallow_commits(repo).intersection(selection.commits):
        if b"\nparent " in repo.run("cat-file", "commit", commit).partition(b"\n\n")[0]:
            why = f"this shallow clone lacks what came before {commit[:12]}; run `git fetch --unshallow`"
            sightings.append(unscanned("<earlier history>", why))
    return decide("range", agent, sightings, terms)


def _judging_policy(repo: Repository, selection: Selection, present: Policy) -> Policy:
    """A range that changes the policy is judged by the policy of its base, which it can only tighten."""
    if not selection.excluded:
        return present
    base, *others = files_at(repo, [selection.excluded[0], *selection.tips], places.REPOSITORY_POLICY)
    if all(other == base for other in others):
        return present
    return tighten(policy_with(base, f"{selection.excluded[0][:12]}:{places.REPOSITORY_POLICY}"), present)
