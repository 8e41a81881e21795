"""The check of what is about to be committed."""

from __future__ import annotations

import os

from shield.errors import GitError
from shield.git.changes import WORK_TREE, Change, Revision, merge_heads, replayed_commits, staged_revision
from shield.guard.preload import preload_scanner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from shield.git.repository import Repository
    from shield.guard.sighting import Sighting
    from shield.model import Verdict


def check_commit(repo: Repository, agent: str | None, pending: Sequence[str] = ()) -> Verdict:
    """Judge the lines that the index adds. `pending` files of the work tree are judged as if staged."""
    return examine_commit(repo, agent, pending)[0]


def examine_commit(
    repo: Repository, agent: str | None, pending: Sequence[str] = ()
) -> tuple[Verdict, list[Sighting]]:
    """The verdict, and the sightings that it rests on."""
    if repo.bare:
        raise GitError("nothing is staged outside a work tree; scan a range or a path instead")
    preload_scanner()
    parents = merge_heads(repo)
    revision = _revision(repo, parents, pending)

    from shield.guard.changes import scan_revisions
    from shield.guard.scanner import Scanner
    from shield.guard.terms import Standing, local_terms
    from shield.guard.verdicts import decide

    terms = local_terms(repo, agent, Standing(["HEAD", *parents]))
    sightings = scan_revisions(repo, Scanner(terms.policy), [revision])
    # A commit that is being applied again counts as one more parent: what it held is the push's to judge.
    if sightings and (replayed := replayed_commits(repo)):
        terms = local_terms(repo, agent, Standing(["HEAD", *parents, *replayed]))
        revision = _revision(repo, parents + replayed, pending)
        sightings = scan_revisions(repo, Scanner(terms.policy), [revision])
    return decide("commit", agent, sightings, terms), sightings


def _revision(repo: Repository, other_parents: list[str], pending: Sequence[str]) -> Revision:
    staged = staged_revision(repo, other_parents)
    return _with_pending(repo, staged, ["HEAD", *other_parents], pending) if pending else staged


def _with_pending(repo: Repository, staged: Revision, parents: list[str], pending: Sequence[str]) -> Revision:
    """The revision that staging the files would give."""
    paths = set(pending)
    olds: dict[str, list[str]] = {path: [] for path in paths}
    for parent in filter(repo.resolve, parents):
        for entry in repo.run("ls-tree", "-r", "-z", "--full-tree", parent).split(b"\0")[:-1]:
            details, _, path = os.fsdecode(entry).partition("\t")
            if path in paths and " blob " in details:
                olds[path].append(details.split()[2])
    changes = []
    for path in sorted(paths):
        file = os.path.join(repo.root, path)
        if not os.path.islink(file):
            changes.append(Change(None, path, WORK_TREE if os.path.isfile(file) else "", olds[path]))
    changes = [change for change in changes if change.blob or change.olds]
    return Revision(
        None,
        [change for change in staged.changes if change.path not in paths] + changes,
        lambda: [change for change in staged.against_each_parent() if change.path not in paths] + changes,
    )
