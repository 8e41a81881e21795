"""git subcommands that stage, commit, or check out."""

from __future__ import annotations

import os

from shield.gate import marks, paths
from shield.gate.call import HIGH
from shield.gate.effects import REPLACE, TOUCH, Commit, Staging
from shield.gate.programs.git import work_folder
from shield.gate.refusals import secret_shown
from shield.gate.shell.stream import Stream, unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.shell.command import Command


def _pathspecs(command: Command) -> list[str]:
    return command.args.operands + [marks.UNKNOWN] * len(command.args.all("pathspec-file"))


def staging_of(command: Command, pathspecs: list[str], untracked: bool) -> Staging:
    shell = command.shell
    staging = Staging(work_folder(shell), pathspecs, untracked, command.has("force"))
    if shell.effects.writes:
        from shield.gate.programs.git_staging import foresee

        foresee(shell, staging)
    return staging


def add(command: Command) -> Stream:
    pathspecs = _pathspecs(command)
    if command.has("safe") or not (pathspecs or command.has("all", "tracked-only")):
        return unknown()
    staging = staging_of(command, pathspecs, not command.has("tracked-only"))
    command.shell.line.stagings.append(staging)
    # `git diff --cached` would print what is staged, so a sensitive file is not staged by name.
    for word in command.args.operands:
        if command.has("force") and os.path.isdir(command.shell.path(word)):
            command.read_tree(word, lambda path, _: os.path.basename(path) != ".git")
        elif os.path.isfile(command.shell.path(word)) and word not in command.shell.line.listed:
            command.read(word)
    return Stream()


def note_message(command: Command) -> Stream:
    """Record the text that a commit, tag, merge or note will carry."""
    texts = command.args.all("message") + [
        command.read(file).text() for file in command.args.all("message-file")
    ]
    identity = [
        value or ""
        for name, value in command.shell.variables.items()
        if name.startswith(("GIT_AUTHOR", "GIT_COMMITTER"))
    ]
    for text in texts + identity:
        if names := marks.secrets_in(text):
            raise secret_shown(names[0], "commit")
        command.shell.effects.messages.append(text)
    return unknown()


def commit(command: Command) -> Stream:
    shell, folder = command.shell, work_folder(command.shell)
    if command.has("safe"):
        return unknown()
    stagings = list(shell.line.stagings)
    if command.name == "git commit" and (command.has("all") or _pathspecs(command)):
        stagings.append(staging_of(command, _pathspecs(command), untracked=False))
    shell.effects.commits.append(Commit(folder, stagings, list(shell.effects.writes)))
    return note_message(command)


def integrate(command: Command) -> Stream:
    """merge, rebase, cherry-pick, revert, am and pull."""
    if command.name in ("git merge", "git cherry-pick", "git rebase"):
        command.shell.line.revisions += command.args.operands
    return commit(command) if command.has("continue") else note_message(command)


def checkout(command: Command) -> Stream:
    """checkout, switch, restore, reset and branch: a revision, or paths to overwrite."""
    shell, args = command.shell, command.args
    operands = args.operands
    if command.name == "git restore":
        files = [] if command.has("staged") and not command.has("work-tree") else operands
    elif command.name == "git checkout":
        is_path = [os.path.lexists(shell.path(word)) for word in operands] + [True]
        files = operands[is_path.index(True) if args.separator is None else args.separator :]
    else:
        files = []
    for word in files:
        command.part.raise_to(HIGH)
        if not os.path.isdir(shell.path(word)):
            command.write(word, REPLACE)
    if command.has("current"):
        return Stream("HEAD\n")
    if not command.has("delete", "safe"):
        shell.line.revisions += [word for word in operands if word not in files] + args.all("revision")
    return note_message(command)


def add_work_tree(command: Command) -> Stream:
    """A new work tree is part of the workspace, wherever it is."""
    for word in command.args.operands[:1]:
        path = os.path.realpath(command.shell.path(word))
        if not os.path.isdir(path) or not os.listdir(path):
            command.shell.effects.work_trees.append(path)
        if not paths.is_within(path, os.path.dirname(command.shell.scene.root)):
            command.part.raise_to(HIGH)
        command.write(word, TOUCH)
    return unknown()
