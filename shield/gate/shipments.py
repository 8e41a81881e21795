"""The commits and pushes that a command line would make, as far as its words tell."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from shield.gate.effects import Write


class Staging:
    """What `git add` or `git commit -a` takes from the work tree. No pathspec means all of it."""

    __slots__ = ("folder", "pathspecs", "untracked", "ignored")

    def __init__(self, folder: str, pathspecs: Sequence[str], untracked: bool, ignored: bool = False) -> None:
        self.folder = folder
        self.pathspecs = pathspecs
        self.untracked = untracked
        self.ignored = ignored


class Commit:
    """A commit, with what the same line stages and writes before it."""

    __slots__ = ("folder", "stagings", "writes")

    def __init__(self, folder: str, stagings: Sequence[Staging], writes: Sequence[Write]) -> None:
        self.folder = folder
        self.stagings = stagings
        self.writes = writes


class Push:
    """A push. `selects` names its options for whole sets of refs: all, tags, follow-tags, mirror.

    `revisions` are those that the same line checks out, merges or names anew before it pushes.
    """

    __slots__ = ("folder", "remote", "refspecs", "selects", "revisions")

    def __init__(
        self, folder: str, remote: str, refspecs: Sequence[str], selects: set[str], revisions: Sequence[str]
    ) -> None:
        self.folder = folder
        self.remote = remote
        self.refspecs = refspecs
        self.selects = selects
        self.revisions = revisions
