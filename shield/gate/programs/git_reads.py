"""git subcommands that print the contents of files."""

from __future__ import annotations

import os

from shield.gate import marks, paths
from shield.gate.effects import Read
from shield.gate.shell.stream import Stream, unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from shield.gate.shell.command import Command

# For each command that prints changes, how to ask git for the same ones.
_DIFFS = {
    "git diff": ("diff",),
    "git show": ("show", "--format=", "--no-show-signature"),
    "git log": ("log", "--format=", "--no-show-signature"),
}
# How far back `git log -p` is followed.
_MAX_COMMITS = 100
_LISTING_OPTIONS = "-z -- -c --cached -o --others -i --ignored --exclude-standard -co -oi"


def show(command: Command) -> Stream:
    """show, diff, log, cat-file, blame and archive: `REV:path`, and paths whose changes are printed."""
    shell, args = command.shell, command.args
    prints_changes = command.has("patch") or (command.has("patch-by-default") and not command.has("summary"))
    reads = []
    for word in [*args.operands, *args.all("line-range")]:
        if command.has("no-index"):
            command.read_tree(word)
        elif ":" in word and not word.startswith((":!", ":^", ":(", ":/")):
            reads.append(Read(shell.path(word.rpartition(":")[2]), stored=True))
        elif prints_changes and not word.startswith((":!", ":^", ":(exclude")):
            names = paths.glob(word, shell.cwd, hidden=True) if "*" in word and "**" not in word else []
            reads += [
                Read(shell.path(name), stored=True)
                for name in names or [word.removeprefix(":/")]
                if _is_file(command, name)
            ]
    for read in reads:
        # What is on disk is the best evidence of what a file holds, if there is any.
        read.stored = not os.path.exists(read.path)
    if prints_changes and command.name in _DIFFS and not command.has("no-index"):
        reads += _changed_files(command)
    shell.effects.reads += reads
    command.inputs.append(Stream(marks.UNKNOWN, reads))
    return command.output()


def _changed_files(command: Command) -> list[Read]:
    """The files that a diff includes unnamed. A sensitive one counts if its part holds a secret."""
    from shield.gate import git_queries
    from shield.git.repository import find_root

    shell, args = command.shell, command.args
    root, query = find_root(shell.cwd), list(_DIFFS[command.name])
    pathspecs = [word for word in args.operands if word.startswith(":") or _is_file(command, word)]
    revisions = [word for word in args.operands if word not in pathspecs]
    if not root or not all(
        marks.is_known(word) and ":" not in word and word[:1] != "-" for word in revisions
    ):
        return []
    if command.name == "git log":
        counts = [
            *args.all("count"),
            *(spelling[1:] for spelling in args.spellings if spelling in command.words),
        ]
        query.append(f"-n{min([_MAX_COMMITS, *(int(count[:9]) for count in counts if count.isdecimal())])}")
    query += [f"--{flag}" for flag in ("cached", "all") if command.has(flag)]
    query += ["--no-ext-diff", "--no-textconv", "--no-relative", "--ignore-submodules"]
    staged = list(shell.line.stagings) if command.name == "git diff" else []

    def ask(*options: str, within: Sequence[str]) -> list[str]:
        is_filtered = command.name == "git diff" and git_queries.may_name_filters(root)
        settings = git_queries.without_filters(shell.cwd) if is_filtered else []
        return git_queries.ask(shell.cwd, *query, *options, *revisions, "--", *within, options=settings)

    def files() -> list[str]:
        names = [name for staging in staged for name in git_queries.files_to_stage(staging)]
        names += ask("--name-only", "-z", within=pathspecs)
        return [os.path.join(root, name.lstrip("\n")) for name in dict.fromkeys(names)]

    def shows(path: str) -> bool:
        lines = "".join(ask("--patch", "--no-color", within=[f":(literal){path}"])).splitlines()
        text = "\n".join(line[1:] for line in lines) + paths.text_of(path) * bool(staged)
        return bool(shell.scene.matches(marks.encode(text), os.path.basename(path)))

    return [Read(root, files, shows)]


def _is_file(command: Command, word: str) -> bool:
    """Whether an operand is a path, and not a branch such as `secrets/rotate`."""
    args = command.args
    follows_separator = args.separator is not None and word in args.operands[args.separator :]
    return follows_separator or word.startswith(".") or os.path.lexists(command.shell.path(word))


def grep(command: Command) -> Stream:
    from shield.gate import git_queries, search
    from shield.gate.programs.grep import query

    shell, words = command.shell, command.args.all("file")

    def shows(path: str) -> bool:
        if not search.prints_from(path, *query(command)):
            return False
        if command.has("ignored") or (command.has("no-index") and not command.has("exclude-standard")):
            return True
        return not git_queries.is_ignored(path) if command.has("untracked") else git_queries.is_tracked(path)

    def tracked() -> list[str]:
        pathspecs = [word for word in words if "*" in word or ":" in word or _is_file(command, word)]
        return [shell.path(name) for name in git_queries.ask(shell.cwd, "ls-files", "-z", "--", *pathspecs)]

    if command.has("no-index", "untracked"):
        for word in words or ["."]:
            command.read_tree(word, shows=shows)
    else:
        named = [
            Read(shell.path(word), stored=True) for word in words if word.startswith(".") and word != "."
        ]
        reads = [Read(shell.cwd, tracked, shows), *named]
        shell.effects.reads += reads
        command.inputs.append(Stream(marks.UNKNOWN, reads))
    return command.output()


def list_files(command: Command) -> Stream:
    """`git ls-files`, for a command that is then run on the names."""
    shell, words = command.shell, list(command.words)
    plain = _LISTING_OPTIONS.split()
    if not all(marks.is_known(word) and (word in plain or not word.startswith("-")) for word in words):
        return unknown()

    def names() -> str:
        from shield.gate.git_queries import ask

        return shell.line.list_names(ask(shell.cwd, "ls-files", "-z", *words))

    return Stream(marks.UNKNOWN, produce=names)


def hash_object(command: Command) -> Stream:
    """With `-w` the contents are stored, from where they can be printed."""
    if not command.has("low"):
        command.input().absorb()
    return unknown()


def toplevel(command: Command) -> Stream:
    """`git rev-parse`, for the folders that it names."""
    from shield.git.repository import find_root

    root, words = find_root(command.shell.cwd), list(command.words)
    if words in (["HEAD"], ["--abbrev-ref", "HEAD"]):
        return Stream("HEAD\n")  # which names the same commit
    if root and words == ["--show-toplevel"]:
        return Stream(root + "\n")
    if root and words and words[0] in ("--git-dir", "--absolute-git-dir", "--git-common-dir", "--git-path"):
        return Stream(os.path.join(root, ".git", *words[1:2]) + "\n")
    return unknown()
