"""git subcommands that take files out of the work tree."""

from __future__ import annotations

import os

from shield.gate import paths
from shield.gate.effects import ALTER_TREE, REMOVE, TOUCH
from shield.gate.shell.stream import Stream, unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.shell.command import Command


def remove(command: Command) -> Stream:
    """`git rm`, `git clean` and `git stash`."""
    shell, words = command.shell, command.args.all("file")
    if command.has("safe"):
        return unknown()
    # Only a plain `git rm` is sure to take away everything that it names.
    kind = REMOVE if command.name == "git rm" and not command.has("low") else ALTER_TREE
    for word in words:
        command.write(word, TOUCH if os.path.realpath(shell.path(word)) == shell.scene.root else kind)
    if command.has("untracked"):
        _note_swept_guard(command, words)
    return unknown()


def _note_swept_guard(command: Command, pathspecs: list[str]) -> None:
    """A project's hook settings are often untracked, so clearing untracked files would take them along."""
    from shield.gate.git_queries import ask
    from shield.gate.protections.guard_files import GuardFiles

    shell = command.shell
    options = [] if command.has("ignored") else ["--exclude-standard"]
    options += [f"--exclude={pattern}" for pattern in command.args.all("exclude")]
    scope = pathspecs or ["." if command.name == "git clean" else ":/"]
    guard = GuardFiles(shell.scene)
    for name in ask(shell.cwd, "ls-files", "-z", "--others", "--directory", *options, "--", *scope):
        if name.endswith("/") and not command.has("folders") and not pathspecs:
            continue
        for path in guard.below(os.path.normpath(shell.path("./" + name))):
            is_ours = "shield" in os.path.basename(path) or b"shield" in (paths.content_of(path) or b"")
            if is_ours and os.path.exists(path) and ask(shell.cwd, "ls-files", "-zo", *options, "--", path):
                shell.effects.swept = path


def unstash(command: Command) -> Stream:
    """What comes out of an older stash may be committed and pushed by the same line."""
    if not any(part.operands[:2] == ["git", "stash"] for part in command.shell.effects.parts[:-1]):
        command.shell.line.revisions += command.args.operands or ["stash"]
    return unknown()
