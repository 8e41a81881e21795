"""`find`, `fd` and `xargs`: which files they list, and the commands that they run on them."""

from __future__ import annotations

import os

from shield.gate import marks, paths, search
from shield.gate.call import HIGH, SAFE, UNKNOWN
from shield.gate.effects import REMOVE, REPLACE, TOUCH
from shield.gate.shell import dispatch, specs
from shield.gate.shell.options import Arguments
from shield.gate.shell.sampling import MAX_ROUNDS, telling
from shield.gate.shell.stream import Stream, joined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from shield.gate.shell.command import Command

_RUNNING = ("-exec", "-execdir", "-ok", "-okdir")
# Stands in when nothing is listed, so that the command is still graded.
_NO_FILE = "no such file"


def find(command: Command) -> Stream:
    from shield.gate.programs.find_expression import Expression

    words = [word for word in command.words if word not in ("-H", "-L", "-P", "-E", "-X")]
    count = next((i for i, word in enumerate(words) if word.startswith("-") or word in "(!"), len(words))
    tops, expression = words[:count] or ["."], Expression(words[count:])
    line, resolved = command.shell.line, [command.shell.path(top) for top in tops]

    if not all(map(marks.is_known, words)):
        command.part.raise_to(UNKNOWN)  # the word may be an action

    def selected(action: int) -> Iterator[str]:
        for top, path in zip(tops, resolved, strict=True):
            yield from expression.select(action, top, path, "-L" in command.words)

    def names(action: int) -> Callable[[], str]:
        return lambda: line.list_names(selected(action))

    outputs = []
    for index, (action, operands) in enumerate(expression.actions):
        if action in _RUNNING and operands:
            if action.endswith("dir") or action.startswith("-ok"):
                command.part.raise_to(HIGH)
            outputs.append(run_on_names(command, operands, "{}", names(index)))
        elif action == "-delete":
            command.part.raise_to(HIGH)
            for top in tops:
                command.write(top, TOUCH)
            for name in selected(index):
                if not os.path.isdir(command.shell.path(name)):  # a folder goes only once it is empty
                    command.write(name, REMOVE)
        elif action.startswith("-f") and operands:
            command.write(operands[0], REPLACE)
        else:
            outputs.append(Stream(marks.UNKNOWN, produce=names(index)))
    return joined(outputs)


def fd(command: Command) -> Stream:
    words, shell = list(command.words), command.shell
    count = next((i for i, w in enumerate(words) if w in ("-x", "-X", "--exec", "--exec-batch")), len(words))
    args = Arguments(command.args.spec, words[:count])
    pattern, *tops = args.operands or [""]

    def names() -> Iterator[str]:
        matches = search.line_matcher([pattern], search.EXTENDED, {"smart-case"})
        for top in map(shell.path, tops or ["."]):
            top = paths.resolve(top)
            filters = ["!" + excluded for excluded in args.all("exclude")]
            choice = search.IgnoringWalk(top, filters, "hidden" in args.flags, "ignored" in args.flags)
            endings = tuple("." + extension for extension in args.all("extension")) or ("",)
            for entry in paths.walk(top, choice.keep):
                is_named = paths.wildcard(pattern, entry.name) or not matches or matches(entry.name)
                if is_named and entry.name.endswith(endings):
                    yield entry.path

    if template := [word for word in words[count + 1 :] if word != ";"]:
        return run_on_names(command, template, "{}", lambda: shell.line.list_names(names()))
    return Stream(marks.UNKNOWN, produce=lambda: shell.line.list_names(names()))


def xargs(command: Command) -> Stream:
    source, template = command.input(), command.args.rest or ["echo"]
    if ":::" in template:  # GNU parallel
        position = template.index(":::")
        source, template = Stream("\n".join(template[position + 1 :])), template[:position] or ["echo"]
    if template == ["echo"]:
        return source.through(lambda text: " ".join(text.split()) + "\n")
    source.release()
    if command.name == "parallel" and " " in template[0]:
        template = ["sh", "-c", " ".join(template) + ("" if "{}" in "".join(template) else " {}")]
    placeholder = command.args.last("placeholder", "{}" if command.has("placeholder") else "")

    def names() -> str:
        text = source.text().replace("\0", "\n")
        return text if placeholder or command.has("by-line") else "\n".join(text.split())

    if marks.secrets_in(source.sketch):
        return _run(command, template, placeholder, names().splitlines())
    return run_on_names(command, template, placeholder, names)


def run_on_names(
    command: Command, template: Sequence[str], placeholder: str, names: Callable[[], str]
) -> Stream:
    """Follow a command that is run for each of a list of names."""
    spec = specs.lookup(specs.program_name(template[0]))
    if spec and spec.risk == SAFE and ("digest" in spec.traits or spec.name in ("ls", "echo", "basename")):
        # Whatever the names are, nothing comes of them: spare the walk.
        return _run(command, template, placeholder, ["."]).through(marks.obscured)
    before = len(command.shell.effects.writes)
    output = _run(command, template, placeholder, names().splitlines() or [_NO_FILE])
    if len(command.shell.effects.writes) > before or not spec or spec.risk != SAFE:
        command.part.raise_to(HIGH)  # a change in bulk
    return output


def _run(command: Command, template: Sequence[str], placeholder: str, names: list[str]) -> Stream:
    def run(words: Sequence[str]) -> Stream:
        return dispatch.run_command(command.shell.fork(), words, Stream())

    if not placeholder or not any(placeholder in word for word in template):
        return run([*template, *names])
    is_embedded = any(placeholder in word and word != placeholder for word in template)
    if len(names) > MAX_ROUNDS and not is_embedded and "-c" not in template:
        return run([each for word in template for each in (names if word == placeholder else [word])])
    return joined(
        [
            run([word.replace(placeholder, name) for word in template])
            for name in telling(command.shell, names)
        ]
    )
