"""Which files a commit, or the index, changes. Only git's raw listing is used: no setting alters it."""

from __future__ import annotations

import os

from shield.errors import GitError
from shield.git.objects import file_content, read_objects
from shield.git.repository import is_null

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from shield.git.objects import Content
    from shield.git.repository import Repository

# Stands in a Change for the blob that the file in the work tree would become.
WORK_TREE = "work tree"

_RAW = ("-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=all")
_LINK_MODE = "120000"
_SUBMODULE_MODE = "160000"


class Change:
    """One path's new blob (empty if deleted), and its blobs in those parents that have the path."""

    __slots__ = ("commit", "path", "blob", "olds", "is_link", "moved_from")

    def __init__(
        self, commit: str | None, path: str, blob: str, olds: list[str], is_link: bool = False
    ) -> None:
        self.commit = commit
        self.path = path
        self.blob = blob
        self.olds = olds
        self.is_link = is_link
        self.moved_from = ""


class Revision:
    """A commit's changes, or the index's.

    `changes` are the files that differ from every parent. `against_each_parent` also lists those that differ
    from only some, which is where a merge's lines may have moved from.
    """

    __slots__ = ("commit", "changes", "against_each_parent")

    def __init__(
        self, commit: str | None, changes: list[Change], against_each_parent: Callable[[], list[Change]]
    ) -> None:
        self.commit = commit
        self.changes = _mark_moves(changes)
        self.against_each_parent = against_each_parent


def staged_revision(repo: Repository, other_parents: Sequence[str] = ()) -> Revision:
    """What the index holds that neither HEAD nor the other parents do."""
    try:
        listings = [index_changes(repo, "HEAD")]
    except GitError:
        if repo.resolve("HEAD"):
            raise
        listings = [index_changes(repo, empty_tree(repo))]
    listings += [index_changes(repo, parent) for parent in other_parents]
    changes = listings[0]
    for listing in listings[1:]:
        theirs = {change.path: change.olds for change in listing}
        changes = [
            Change(None, ours.path, ours.blob, ours.olds + theirs[ours.path], ours.is_link)
            for ours in changes
            if ours.path in theirs
        ]
    return Revision(None, changes, lambda: [change for listing in listings for change in listing])


def index_changes(repo: Repository, tree: str) -> list[Change]:
    listing = repo.run("diff-index", "--cached", "--ita-invisible-in-index", *_RAW, tree, "--")
    return next(_parse(listing), (None, []))[1]


def empty_tree(repo: Repository) -> str:
    return repo.lines("hash-object", "-t", "tree", "--stdin")[0]


def commit_revisions(repo: Repository, commits: Sequence[str]) -> list[Revision]:
    def diff(style: str, ids: Sequence[str]) -> Iterator[tuple[str | None, list[Change]]]:
        stdin = "".join(f"{commit}\n" for commit in ids).encode()
        return _parse(repo.run("diff-tree", "--stdin", "--root", style, *_RAW, stdin=stdin))

    def revision(commit: str | None, changes: list[Change]) -> Revision:
        return Revision(commit, changes, lambda: [c for _, part in diff("-m", [str(commit)]) for c in part])

    return [revision(commit, changes) for commit, changes in diff("-c", commits)]


def tree_revision(repo: Repository, tree: str) -> Revision:
    """A whole tree, as if each file were added."""
    changes = next(_parse(repo.run("diff-tree", *_RAW, empty_tree(repo), tree)), (None, []))[1]
    return Revision(None, changes, list)


def _parse(listing: bytes) -> Iterator[tuple[str | None, list[Change]]]:
    """Read `[commit NUL] (:modes ids status NUL path NUL)...`, which has one colon for each parent."""
    commit: str | None = None
    changes: list[Change] = []
    fields = iter(listing.decode("utf-8", "surrogateescape").split("\0")[:-1])
    for field in fields:
        if not field.startswith(":"):
            if changes:
                yield commit, changes
            commit, changes = field, []
            continue
        path, words = next(fields), field.lstrip(":").split()
        sides = len(words) // 2
        blobs = [
            "" if mode == _SUBMODULE_MODE or is_null(blob) else blob
            for mode, blob in zip(words[:sides], words[sides:-1], strict=True)
        ]
        if words[-1] != "U":  # an unmerged path has no staged content yet
            olds = [blob for blob in blobs[:-1] if blob]
            changes.append(Change(commit, path, blobs[-1], olds, words[sides - 1] == _LINK_MODE))
    if changes:
        yield commit, changes


def _mark_moves(changes: list[Change]) -> list[Change]:
    """Pair each added file with a deleted one of the same content."""
    deleted: dict[str, list[str]] = {}
    for change in changes:
        if not change.blob and change.olds:
            deleted.setdefault(change.olds[0], []).append(change.path)
    if deleted:
        for change in changes:
            if not change.olds and deleted.get(change.blob):
                change.moved_from = deleted[change.blob].pop(0)
    return changes


def with_contents(
    repo: Repository, changes: Sequence[Change]
) -> Iterator[tuple[Change, list[Content | None]]]:
    """Each change with its new content and then its old ones. Neighbours that share a blob read it once."""
    requests: list[str] = []
    at_hand: Sequence[str] = ()
    for change in changes:
        blobs = dict.fromkeys((change.blob, *change.olds))
        requests += [blob for blob in blobs if blob not in at_hand and blob not in ("", WORK_TREE)]
        at_hand = tuple(blobs)
    stream = read_objects(repo, requests)
    held: dict[str, Content | None] = {}
    for change in changes:
        blobs = dict.fromkeys((change.blob, *change.olds))
        held = {blob: held[blob] for blob in blobs if blob in held}
        held[""] = b""
        if change.blob == WORK_TREE:
            held[WORK_TREE] = file_content(os.path.join(repo.root, change.path))
        held |= {blob: next(stream) for blob in blobs if blob not in held}
        yield change, [held[blob] for blob in (change.blob, *change.olds)]


def merge_heads(repo: Repository) -> list[str]:
    return repo.state_file("MERGE_HEAD")


def replayed_commits(repo: Repository) -> list[str]:
    """The commit that a cherry-pick or a rebase is applying again, if one is."""
    names = ["CHERRY_PICK_HEAD", *repo.state_file(os.path.join("rebase-apply", "original-commit"))]
    # REBASE_HEAD is unset for a fixup and outlives the rebase; the list of done steps is exact.
    for step in repo.state_file(os.path.join("rebase-merge", "done"))[-1:]:
        names += [word for word in step.split()[1:3] if len(word) >= 40 and word.isalnum()]
    return [commit for name in names if (commit := repo.resolve(name + "^{commit}"))]
