"""The shell's own commands that change its state."""

from __future__ import annotations

import os

from shield.gate import marks, paths
from shield.gate.call import LOW, SAFE, UNKNOWN
from shield.gate.effects import COPY_TREE, TOUCH
from shield.gate.shell import dispatch, walk
from shield.gate.shell.stream import Stream, failure, joined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.shell.command import Command
    from shield.gate.shell.state import Shell


def change_folder(command: Command) -> Stream:
    shell, operands = command.shell, command.args.operands
    word = operands[0] if operands else "~"
    if command.name == "popd":
        word = shell.folders.pop() if shell.folders else marks.UNKNOWN
    elif word == "-":
        word = shell.variables.get("OLDPWD") or marks.UNKNOWN
    target = os.path.normpath(shell.path(word))
    if not marks.is_known(word):
        command.part.raise_to(UNKNOWN)
    elif marks.is_known(target) and not _may_be_folder(shell, target):
        return failure()
    if command.name == "pushd":
        shell.folders.append(shell.cwd)
    shell.variables["OLDPWD"], shell.cwd = shell.cwd, target
    shell.variables.pop("PWD", None)
    return Stream()


def _may_be_folder(shell: Shell, path: str) -> bool:
    """Whether the folder is there, or an earlier command of the line may have made it."""
    if os.path.isdir(paths.resolve(path, shell.effects.links)):
        return True
    made = (w for w in shell.effects.writes if w.kind in (TOUCH, COPY_TREE))
    return shell.effects.worst().risk not in (SAFE, LOW) or any(
        paths.is_within(os.path.normpath(write.path), path)
        or paths.is_within(path, os.path.normpath(write.path))
        for write in made
    )


def fail(command: Command) -> Stream:
    return failure()


def evaluate(command: Command) -> Stream:
    return walk.run_text(command.shell, " ".join(command.words), command.stdin)


def run_builtin(command: Command) -> Stream:
    """`command`, `builtin`, `exec` and `time`, which run their command in the same shell."""
    shell, rest = command.shell, command.args.rest
    if command.has("describe"):
        return Stream("".join(f"/usr/bin/{name}\n" for name in rest))
    if not rest:
        return Stream()
    if command.has("empty-environment"):
        shell = shell.fork()
        shell.emptied = True
    hidden = (
        {rest[0]: shell.functions.pop(rest[0])}
        if command.name != "time" and rest[0] in shell.functions
        else {}
    )
    output = dispatch.run_command(shell, rest, command.stdin)
    shell.functions |= hidden
    return output


def trap(command: Command) -> Stream:
    operands = command.args.operands
    return walk.run_text(command.shell.fork(), operands[0]) if len(operands) > 1 else Stream()


def alias(command: Command) -> Stream:
    outputs = []
    for definition in command.args.operands:
        name, equals, text = definition.partition("=")
        if equals:
            outputs.append(walk.run_text(command.shell.fork(), text))
            command.shell.aliases[name] = text
    return joined(outputs)


def read_line(command: Command) -> Stream:
    """`read` and `mapfile`."""
    command.stdin.release()
    text = command.stdin.text().replace("\0", "\n")
    names = command.args.operands or ["REPLY"]
    if command.name != "read" or command.args.all("array"):
        fields = text.splitlines() if command.name != "read" else text.split()
        command.shell.assign(command.args.last("array", names[0]), marks.FIELD.join(fields) or marks.UNKNOWN)
        return Stream()
    line = text.partition("\n")[0]
    separator = (command.shell.variables.get("IFS") or "").strip()[:1] or None
    values = line.split(separator, len(names) - 1)
    for index, name in enumerate(names):
        is_known = index < len(values) and (marks.is_known(line) or len(values) == len(names))
        command.shell.assign(name, values[index] if is_known else marks.obscured(text))
    return Stream()


def set_options(command: Command) -> Stream:
    """`set` and `shopt`."""
    shell, args = command.shell, command.args
    if command.name == "set" and not command.words:
        from shield.gate.programs.environment import listing

        return listing(shell)
    shell.globs_hidden |= any(word.lower() in ("dotglob", "globdots") for word in command.words)
    shell.traces |= command.has("trace") or "xtrace" in args.all("option")
    if command.name == "set" and (args.operands or args.separator is not None):
        shell.arguments = [shell.arguments[0], *args.operands]
    return Stream()


def shift(command: Command) -> Stream:
    command.shell.arguments = command.shell.arguments[:1] + command.shell.arguments[2:]
    return Stream()
