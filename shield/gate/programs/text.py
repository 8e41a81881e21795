"""Commands whose output can be worked out, so that a name or a script built by them is seen."""

from __future__ import annotations

import os

from shield import leanre
from shield.gate import marks, paths
from shield.gate.effects import APPEND, REPLACE, TOUCH
from shield.gate.shell.stream import Stream
from shield.gate.shell.words import unescape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.shell.command import Command


def echo(command: Command) -> Stream:
    words, flags = list(command.words), ""
    while words and words[0].startswith("-") and words[0][1:] and not words[0][1:].strip("neE"):
        flags += words.pop(0)
    text = " ".join(words) + "\n" * ("n" not in flags)
    return Stream(unescape(text) if "e" in flags else text)


def printf(command: Command) -> Stream:
    template, *values = command.args.rest or [""]
    pieces = leanre.constant(r"(%[-+ #0-9.*]*[a-zA-Z%])").split(unescape(template))
    values.reverse()
    text = []
    while True:
        remaining = len(values)
        for index, piece in enumerate(pieces):
            if index % 2 and piece != "%%":
                value = values.pop() if values else ""
                piece = {"%s": value, "%b": unescape(value)}.get(
                    piece, value + marks.UNKNOWN * ("." in piece)
                )
            text.append(command.shell.line.count(piece))
        if len(values) in (0, remaining):
            break
    if variable := command.args.last("variable"):
        command.shell.assign(variable, "".join(text))
        return Stream()
    return Stream("".join(text))


def tee(command: Command) -> Stream:
    for word in command.args.operands:
        command.write(word, APPEND if command.has("append") else REPLACE, command.stdin)
    return command.stdin


def from_base64(text: str) -> str:
    import binascii

    try:
        return binascii.a2b_base64(text).decode("utf-8", "replace")
    except ValueError:
        return marks.obscured(text)


def base64(command: Command) -> Stream:
    return command.input().through(from_base64) if command.has("decode") else command.output()


def reverse(command: Command) -> Stream:
    def each_line(text: str) -> str:
        lines = text.split("\n")
        return "\n".join(line[::-1] if marks.is_known(line) else marks.obscured(line) for line in lines)

    return command.input().through(each_line)


def select_lines(command: Command) -> Stream:
    """`head`, `sort` and their kind print some of their lines. Any of them may be among those."""
    if command.args.all("write"):
        return command.output()
    return command.input().through(lambda text: text if marks.is_known(text) else text + "\n")


def cut(command: Command) -> Stream:
    return command.names_only() or command.output()


def working_folder(command: Command) -> Stream:
    return Stream(command.shell.cwd + "\n")


def path_part(command: Command) -> Stream:
    """`dirname`, `basename`, `realpath`, `readlink` and `which`."""
    shell, operands = command.shell, command.args.operands
    if command.name == "basename" and len(operands) == 2:
        return Stream(os.path.basename(operands[0].rstrip("/")).removesuffix(operands[1]) + "\n")

    def changed(word: str) -> str:
        if command.name == "dirname":
            return os.path.dirname(word.rstrip("/")) or "."
        if command.name == "basename":
            return os.path.basename(word.rstrip("/"))
        if command.name == "which":
            return "/usr/bin/" + word
        return paths.resolve(shell.path(word), shell.effects.links)

    return Stream("".join((changed(word) if marks.is_known(word) else word) + "\n" for word in operands))


def temporary_file(command: Command) -> Stream:
    from shield.gate.protections.workspace import temporary_folders

    shell, operands = command.shell, command.args.operands
    folder = command.args.last("parent") or shell.variables.get("TMPDIR") or temporary_folders(shell.scene)[0]
    name = operands[0] if operands else f"tmp.{len(shell.effects.writes)}"
    path = (
        name
        if operands and not command.has("in-temp") and not command.args.all("parent")
        else f"{folder}/{name}"
    )
    command.write(path, TOUCH)
    return Stream(path + "\n")


def list_folder(command: Command) -> Stream:
    shell, operands = command.shell, command.args.operands or ["."]
    folders = {word: shell.path(word) for word in operands}

    def names() -> str:
        listed = []
        for word, path in folders.items():
            if command.has("itself") or not os.path.isdir(path):
                listed.append(word)
            else:
                entries = os.listdir(path) if os.access(path, os.R_OK) else []
                listed += [name for name in entries if command.has("hidden") or not name.startswith(".")]
        return "".join(name + "\n" for name in listed)

    return Stream(marks.obscured("".join(operands)), produce=None if command.has("details") else names)


def substitute_variables(command: Command) -> Stream:
    """`envsubst` puts variables' values in place of their names."""
    output = command.output()
    values = [command.shell.value(name) or "" for name in variables_in(command.stdin.text())]
    return Stream(marks.obscured(output.sketch + "".join(values)), output.reads, hints=output.hints)


def variables_in(template: str) -> list[str]:
    return leanre.constant(r"\$\{?(\w+)").findall(template)
