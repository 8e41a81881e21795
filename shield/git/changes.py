"""Which files a commit, or the index, changes. Only git's raw listing is used: no setting alters it."""

from __future__ import annotations

import os

from shield.errors import GitError
from shield.git.objects import file_content, read_objects

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from shield.git.objects import Content
    from shield.git.repository import Repository

# Stands in a Change for the blob that the file in the work tree would become.
WORK_TREE = "work tree"

_RAW = ("-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=all")
_LINK_MODE = "120000"
_NO_BLOB_MODES = ("000000", "160000")  # absent, or a submodule


class Change:
    """One path's new blob (empty if deleted), and its blobs in those parents that have the path."""

    __slots__ = ("commit", "path", "blob", "olds", "is_link", "in_merge", "moved_from")

    def __init__(
        self,
        commit: str | None,
        path: str,
        blob: str,
        olds: list[str],
        is_link: bool = False,
        in_merge: bool = False,
    ) -> None:
        self.commit = commit
        self.path = path
        self.blob = blob
        self.olds = olds
        self.is_link = is_link
        self.in_merge = in_merge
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
        if not changes[0].in_merge:
            return Revision(commit, changes, changes.copy)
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
        blobs = [words[sides + side] if words[side] not in _NO_BLOB_MODES else "" for side in range(sides)]
        if words[-1] != "U":  # an unmerged path has no staged content yet
            blob = blobs.pop()
            changes.append(
                Change(commit, path, blob, [*filter(None, blobs)], words[sides - 1] == _LINK_MODE, sides > 2)
            )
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
    last: list[str] = []
    for change in changes:
        blobs = [change.blob, *change.olds]
        for blob in blobs:
            if blob and blob != WORK_TREE and blob not in last:
                requests.append(blob)
        last = blobs
    stream = read_objects(repo, requests)
    last = []
    last_contents: list[Content | None] = []
    for change in changes:
        blobs = [change.blob, *change.olds]
        contents: list[Content | None] = []
        for blob in blobs:
            if blob == WORK_TREE:
                contents.append(file_content(os.path.join(repo.root, change.path)))
            elif blob in last:
                contents.append(last_contents[last.index(blob)])
            else:
                contents.append(next(stream) if blob else b"")
        last, last_contents = blobs, contents
        yield change, contents


def merge_heads(repo: Repository) -> list[str]:
    return repo.state_file("MERGE_HEAD")


def replayed_commits(repo: Repository) -> list[str]:
    """The commit that a cherry-pick or a rebase is applying again, if one is."""
    names = ["CHERRY_PICK_HEAD", *repo.state_file(os.path.join("rebase-apply", "original-commit"))]
    # REBASE_HEAD is unset for a fixup and outlives the rebase; the list of done steps is exact.
    for step in repo.state_file(os.path.join("rebase-merge", "done"))[-1:]:
        names += [word for word in step.split()[1:3] if len(word) >= 40 and word.isalnum()]
    return [commit for name in names if (commit := repo.resolve(name + "^{commit}"))]
