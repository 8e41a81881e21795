"""Which commits and tags a push, or a range, consists of."""

from __future__ import annotations

import os

from shield.errors import GitError
from shield.files import read_if_present
from shield.git.objects import read_small
from shield.git.repository import is_null

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from shield.git.repository import Repository

_BRANCHES = "refs/heads/"
_DEFAULT_BRANCHES = ("main", "master", "trunk")
_RANGE_OPTIONS = ("--all", "--not", "--branches", "--tags", "--remotes", "--glob", "--exclude")


class RefUpdate:
    """A ref that is to move from `old` to `new`. An all-zero id means none, and an empty one unknown."""

    __slots__ = ("ref", "new", "old")

    def __init__(self, ref: str, new: str, old: str = "") -> None:
        self.ref = ref
        self.new = new
        self.old = old


class Selection:
    """Objects to scan. `commits` are newest first; `bases` are the left-out commits that they build on."""

    __slots__ = ("commits", "bases", "excluded", "tips", "tags", "others")

    def __init__(self) -> None:
        self.commits: list[str] = []
        self.bases: list[str] = []
        self.excluded: Sequence[str] = ()
        self.tips: list[str] = []
        self.tags: list[str] = []
        # Trees and blobs that a ref names directly, as (kind, id).
        self.others: list[tuple[str, str]] = []


def select(
    repo: Repository, wanted: Sequence[str], unwanted: Sequence[str], options: Sequence[str]
) -> Selection:
    """What `wanted` reaches that neither `unwanted` ids, nor the refs that `options` name, do."""
    selection = Selection()
    selection.excluded = unwanted
    if not wanted:
        return selection
    stdin = "".join([*(f"{name}\n" for name in wanted), *(f"^{name}\n" for name in unwanted)]).encode()
    # Unwanted ids may be absent: a remote's tip that was never fetched. Wanted ones are checked below.
    walk = repo.start("rev-list", "--boundary", "--ignore-missing", "--stdin", "--not", *options, stdin=stdin)
    with walk:
        _peel(repo, list(dict.fromkeys(wanted)), selection)
        for line in walk.read().decode().split():
            (selection.bases if line.startswith("-") else selection.commits).append(line.lstrip("-"))
    return selection


def _peel(repo: Repository, names: list[str], selection: Selection) -> None:
    """Sort objects by kind, following tags to what they name."""
    while names:
        tags = []
        for object_id, kind in _kinds(repo, names):
            if kind == "commit":
                selection.tips.append(object_id)
            elif kind == "tag":
                tags.append(object_id)
            elif kind in ("tree", "blob"):
                selection.others.append((kind, object_id))
            else:
                raise GitError(f"object {object_id} is missing from the repository")
        selection.tags += tags
        names = [(tag or b"").split(None, 2)[1].decode() for tag in read_small(repo, tags)]


def select_push(repo: Repository, remote: str, updates: Sequence[RefUpdate]) -> Selection:
    """What the remote lacks, going by the ids it announced and by its tracking refs."""
    sent = [update for update in updates if not is_null(update.new)]
    unwanted = [update.old for update in updates if not is_null(update.old)]
    options = [word for name in _remote_names(repo, remote) for word in _tracking_refs(repo, name, sent)]
    return select(repo, [update.new for update in sent], unwanted, options)


def _tracking_refs(repo: Repository, remote: str, updates: Sequence[RefUpdate]) -> list[str]:
    """Options that name a remote's tracking refs, less those that what it announced proves out of date."""
    branches = {
        u.ref.removeprefix(_BRANCHES): u.old for u in updates if u.old and u.ref.startswith(_BRANCHES)
    }
    names = [name for branch, old in branches.items() for name in (f"refs/remotes/{remote}/{branch}", old)]
    answers = iter(_kinds(repo, names) if names else ())
    outdated = []
    for (branch, old), (tracked, kind), (_, old_kind) in zip(branches.items(), answers, answers, strict=True):
        if kind == "commit" and is_null(old) and branch in _DEFAULT_BRANCHES:
            return []  # the name now stands for another repository, or that was emptied
        if kind == "commit" and tracked != old and (is_null(old) or old_kind == "commit"):
            outdated += [branch, "HEAD"]  # the branch was deleted or rewound, perhaps to remove a secret
    return [*(f"--exclude={remote}/{branch}" for branch in outdated), f"--remotes={remote}/*"]


def _kinds(repo: Repository, names: Sequence[str]) -> list[list[str]]:
    """Each name's object id and kind; the kind is "missing" if there is no such object."""
    stdin = os.fsencode("\n".join(names) + "\n")
    return [line.split()[:2] for line in repo.lines("cat-file", "--batch-check", stdin=stdin)]


def _remote_names(repo: Repository, remote: str) -> list[str]:
    """The configured remotes that a name or a URL stands for."""
    if remote and not set(remote) & set("/\\:*?[") and not remote.startswith("."):
        return [remote]
    listed = [line.removesuffix(" (push)").split("\t", 1) for line in repo.lines("remote", "-v")]
    return list({entry[0] for entry in listed if remote in entry})


def select_incoming(repo: Repository, updates: Sequence[RefUpdate]) -> Selection:
    """What a push brings to the receiving repository."""
    return select(repo, [update.new for update in updates if not is_null(update.new)], [], ["--all"])


def select_range(repo: Repository, revisions: Sequence[str]) -> Selection:
    """The commits of a revision range, as `git log` reads it."""
    for word in revisions:
        if word.startswith("-") and word.partition("=")[0] not in _RANGE_OPTIONS:
            raise GitError(f"{word} is not a revision; a range may use {', '.join(_RANGE_OPTIONS)}")
    try:
        named = repo.lines("rev-parse", *revisions, "--")[:-1]
        unwanted = [name[1:] for name in named if name.startswith("^")]
        repo.run("rev-parse", *(f"{name}^{{commit}}" for name in unwanted), "--")
    except GitError as error:
        hint = ". This clone is shallow: run `git fetch --unshallow`" if shallow_commits(repo) else ""
        raise GitError(f"the repository lacks the range {' '.join(revisions)}{hint}\n{error}") from None
    return select(repo, [name for name in named if not name.startswith("^")], unwanted, [])


def shallow_commits(repo: Repository) -> set[str]:
    """The commits at which a shallow clone's history is cut off."""
    return set((read_if_present(os.path.join(repo.common_dir, "shallow")) or b"").decode().split())
