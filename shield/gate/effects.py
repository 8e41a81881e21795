"""What a tool call would read, write, send and run. Analysis fills this in; the protections judge it."""

from __future__ import annotations

from shield.gate.call import RISKS, SAFE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

# What a write does: sets a file's content, adds to it, makes or touches an entry, copies a folder,
# changes the permissions of everything below, or takes an entry away.
REPLACE, APPEND, TOUCH, COPY_TREE, ALTER_TREE, REMOVE = range(6)


class Refusal(Exception):
    """The call is denied. The reason says what to do instead."""

    def __init__(self, cause: str, reason: str) -> None:
        self.cause = cause
        self.reason = reason


class Read:
    """A file, or the files of a folder, whose contents a call takes in.

    `below` lists the files if the path is a folder, and `shows` tells whether anything of one of them
    comes out. The contents are `absorbed` where they end in a count or a checksum, have `escaped` where
    they reach a file or a program, and are `sent` where they reach the network. `stored` means a version
    in git, which the file on disk says nothing about.
    """

    __slots__ = ("path", "below", "shows", "absorbed", "escaped", "sent", "stored")

    def __init__(
        self,
        path: str,
        below: Callable[[], Iterable[str]] | None = None,
        shows: Callable[[str], bool] | None = None,
        stored: bool = False,
    ) -> None:
        self.path = path
        self.below = below
        self.shows = shows
        self.absorbed = self.escaped = self.sent = False
        self.stored = stored

    @property
    def exposed(self) -> bool:
        return self.escaped or self.sent or not self.absorbed


class Write:
    """A change to a path.

    `text` is what is written, as far as it is known. `source` is the file or folder that is copied.
    `hints` are words of the command that may end up in the file, such as a sed script. A write is not
    sure if it depends on a condition.
    """

    __slots__ = ("path", "kind", "text", "source", "hints", "is_sure")

    def __init__(
        self, path: str, kind: int, text: str = "", source: str = "", hints: Sequence[str] = ()
    ) -> None:
        self.path = path
        self.kind = kind
        self.text = text
        self.source = source
        self.hints = hints
        self.is_sure = True


class Staging:
    """What `git add` or `git commit -a` takes from the work tree. No pathspec means all of it.

    The line may change things first. `gone` starts the paths that it deletes or overwrites, and
    `exclusions` are the patterns that stand for its changes to `.gitignore`.
    """

    __slots__ = ("folder", "pathspecs", "untracked", "ignored", "gone", "exclusions")

    def __init__(self, folder: str, pathspecs: Sequence[str], untracked: bool, ignored: bool = False) -> None:
        self.folder = folder
        self.pathspecs = pathspecs
        self.untracked = untracked
        self.ignored = ignored
        self.gone: tuple[str, ...] = ()
        self.exclusions: list[str] = []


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


class Part:
    """One graded piece of a call, such as a simple command or a redirection.

    For rules, `operands` are a command's words without its options, and `options` holds every
    spelling of the options that it was given.
    """

    __slots__ = ("label", "risk", "words", "operands", "options")

    def __init__(self, label: str, risk: str, words: Sequence[str] = ()) -> None:
        self.label = label
        self.risk = risk
        self.words = words
        self.operands: list[str] = []
        self.options: set[str] = set()

    def raise_to(self, risk: str) -> None:
        self.risk = max(self.risk, risk, key=RISKS.index)


class Effects:
    """Everything that one call would do.

    `unchecked` says why something of it could not be examined. `swept` is a file of the guard that the call
    does not name, but would clear away with other untracked files.
    """

    __slots__ = (
        "parts",
        "reads",
        "writes",
        "sends",
        "urls",
        "commits",
        "messages",
        "pushes",
        "links",
        "work_trees",
        "unchecked",
        "swept",
    )

    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.reads: list[Read] = []
        self.writes: list[Write] = []
        self.sends: list[str] = []
        self.urls: list[str] = []
        self.commits: list[Commit] = []
        self.messages: list[str] = []
        self.pushes: list[Push] = []
        # The symbolic links that the call makes, and their targets.
        self.links: dict[str, str] = {}
        self.work_trees: list[str] = []
        self.unchecked = self.swept = ""

    def grade(self, label: str, risk: str) -> None:
        self.parts.append(Part(label, risk))

    def worst(self) -> Part:
        return max(self.parts, key=lambda part: RISKS.index(part.risk), default=Part("nothing", SAFE))
