"""A repository, reached through the git executable."""

from __future__ import annotations

import os

from shield.errors import GitError, NotARepository
from shield.files import read_if_present
from shield.git.process import Process

# Replace refs and grafts would show other content than what is pushed. A partial clone must not fetch.
_ENVIRONMENT = {
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_GRAFT_FILE": os.path.join(os.devnull, "none"),
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_FLUSH": "0",
    "LC_ALL": "C",
}
_PATHSPEC_MODES = (
    "GIT_LITERAL_PATHSPECS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
)
# Start no program on the repository's say-so, and keep git's own memory small.
_SETTINGS = (
    "core.fsmonitor=false",
    "core.deltaBaseCacheLimit=8m",
    "core.packedGitWindowSize=8m",
    "core.packedGitLimit=32m",
    "core.bigFileThreshold=16m",
)
_OPTIONS = [word for setting in _SETTINGS for word in ("-c", setting)]


def start_git(options: list[str], *args: str, stdin: bytes = b"") -> Process:
    env = {name: value for name, value in os.environ.items() if name not in _PATHSPEC_MODES} | _ENVIRONMENT
    return Process([*_OPTIONS, *options], args, env, stdin)


class Repository:
    """`root` is the work tree's top folder. In a bare repository it is the git directory."""

    __slots__ = ("root", "git_dir", "common_dir", "bare", "_options")

    def __init__(self, root: str, git_dir: str, bare: bool) -> None:
        self.root = root
        self.git_dir = git_dir
        self.bare = bare
        shared = read_if_present(os.path.join(git_dir, "commondir")) or b""
        self.common_dir = os.path.normpath(os.path.join(git_dir, os.fsdecode(shared.rstrip(b"\r\n"))))
        self._options = ["-C", root, f"--git-dir={git_dir}", *([] if bare else [f"--work-tree={root}"])]

    @classmethod
    def open(cls, cwd: str = ".") -> Repository:
        def ask(*questions: str) -> str:
            return os.fsdecode(start_git(["-C", cwd], "rev-parse", *questions).read()).removesuffix("\n")

        try:
            inside, rest = ask("--is-inside-work-tree", "--show-cdup", "--absolute-git-dir").split("\n", 1)
        except GitError as error:
            if "not a git repository" in str(error):
                raise NotARepository(f"{os.path.abspath(cwd)} is not in a git repository") from None
            raise
        if inside != "true":
            git_dir = os.path.normpath(ask("--absolute-git-dir"))
            return cls(git_dir, git_dir, bare=True)
        way_up, git_dir = rest.split("\n", 1)
        return cls(os.path.realpath(os.path.join(cwd, way_up)), os.path.normpath(git_dir), bare=False)

    @classmethod
    def of_hook(cls) -> Repository:
        """git starts a hook at the top of the work tree, and sets GIT_DIR if that is not `.git` there."""
        if "GIT_DIR" in os.environ or "GIT_WORK_TREE" in os.environ or not os.path.isdir(".git/objects"):
            return cls.open()
        return cls(os.getcwd(), os.path.abspath(".git"), bare=False)

    def start(self, *args: str, stdin: bytes = b"") -> Process:
        return start_git(self._options, *args, stdin=stdin)

    def run(self, *args: str, stdin: bytes = b"") -> bytes:
        return self.start(*args, stdin=stdin).read()

    def lines(self, *args: str, stdin: bytes = b"") -> list[str]:
        return [os.fsdecode(line) for line in self.run(*args, stdin=stdin).splitlines()]

    def resolve(self, name: str) -> str | None:
        """The object id that a revision names, if any."""
        try:
            return self.lines("rev-parse", "--quiet", "--verify", "--end-of-options", name)[0]
        except GitError as error:
            if error.status == 1:
                return None
            raise

    def config(self, key: str) -> str:
        """A setting's value, empty if it is unset."""
        return os.fsdecode(self.run("config", "--default=", "--get", key)).removesuffix("\n")

    def state_file(self, name: str) -> list[str]:
        """The lines of a file in the git directory, none if it is absent."""
        return os.fsdecode(read_if_present(os.path.join(self.git_dir, name)) or b"").splitlines()


def find_root(path: str) -> str | None:
    """The top of the work tree around a path, found without starting git."""
    folder = os.path.realpath(path)
    while not os.path.lexists(os.path.join(folder, ".git")):
        folder, name = os.path.split(folder)
        if not name:
            return None
    return folder


def is_null(object_id: str) -> bool:
    """Whether an id is git's "no object", in either hash format."""
    return not object_id.strip("0")
