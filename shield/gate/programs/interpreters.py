"""Interpreters, `awk`, `sed` and `jq`: programs whose first operand is another program."""

from __future__ import annotations

from shield import leanre
from shield.gate import marks
from shield.gate.call import HIGH
from shield.gate.effects import APPEND
from shield.gate.refusals import people_only
from shield.gate.shell import dispatch, specs, walk
from shield.gate.shell.stream import Stream, joined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.shell.command import Command

_AWK_REACHES_OUT = ("system", "getline", "ENVIRON")
_SED_ADDRESS = r"(?:[\d$,~+ \t!]|/(?:\\.|[^/\\\n])*+/I?)*+"
_SED_ADDED_TEXT = rf"(?m)^{_SED_ADDRESS}[aic]\\\n.*"
_SED_SUBSTITUTION = r"s(?P<d>[^\w\s\\])(?:(?:\\.|(?!(?P=d)).)*+(?P=d)){2}[gpiImM\d]*"
_SED_COMMAND = rf"(?:^|[;{{\n]){_SED_ADDRESS}(?:{_SED_SUBSTITUTION})?([rRwWe]?)(?:(?<=[rRwWe])(.*))?"


def interpret(command: Command) -> Stream:
    shell, args = command.shell, command.args
    if module := args.last("module"):
        name = "shield" if module.startswith("shield") else module
        if specs.lookup(name):
            return dispatch.run_command(shell.fork(), [name, *args.rest], command.stdin)
        return command.output()
    if any(word.endswith("hooks/launch.py") for word in args.rest[:1]):
        raise people_only("Running Shield's hook entry")
    code, files = "\n".join(args.all("code")), args.rest
    if not code and files and command.has("code-follows"):
        code, *files = files
    elif not code and files[:1] in ([], ["-"]):
        command.stdin.release()
        code, files = command.stdin.text(), files[1:]
    elif not code and shell.line.wrote(shell.path(files[0])):
        code, files = shell.line.text_of(shell.path(files[0])), []
    elif not code:
        command.read(files[0])  # a syntax error quotes the file
        return command.output()
    from shield.gate.programs.inline import analyse_code

    for file in files:
        if command.has("in-place"):
            command.write(file, APPEND, Stream(marks.UNKNOWN, hints=[code]))
        else:
            command.read(file)
    return joined([analyse_code(command, code), command.output()])


def _program(command: Command) -> str:
    """The text of an awk or sed program. One that is in a file, or not known, may do anything."""
    program = "\n".join(command.args.all("program"))
    if command.args.all("program-file") or program.startswith(marks.UNKNOWN):
        command.part.raise_to(HIGH)
    return program


def awk(command: Command) -> Stream:
    program = _program(command)
    if "inplace" in command.args.all("extension"):
        for file in command.args.all("read"):
            command.write(file, APPEND, Stream(marks.UNKNOWN, hints=[program]))
    unquoted = "".join(program.split('"')[::2]).replace("}", ";").replace("\n", ";")
    printed = "".join(statement.partition("print")[2] for statement in unquoted.split(";"))
    first, *bracketed = printed.split("(")  # in brackets, `>` compares
    printed = first + "".join(piece.partition(")")[2] for piece in bracketed)
    if not any(word in program for word in _AWK_REACHES_OUT) and ">" not in printed and "|" not in printed:
        return command.names_only() or command.output()
    from shield.gate.programs.inline import analyse_code

    return joined([analyse_code(command, program), command.output()])


def sed(command: Command) -> Stream:
    """Its `r`, `w` and `e` commands read, write and run."""
    script = _program(command)
    outputs = []
    if any(letter in script for letter in "rRwWe"):
        script = leanre.constant(_SED_ADDED_TEXT).sub("", script)
        for found in leanre.constant(_SED_COMMAND).finditer(script):
            letter, operand = found[2], (found[3] or "").strip()
            if letter == "e":
                command.part.raise_to(HIGH)
                outputs.append(walk.run_text(command.shell.fork(), operand))
            elif letter in ("r", "R") and operand:
                command.read(operand)
            elif letter and operand:
                command.write(operand, APPEND, command.input())
    return joined([*outputs, command.names_only() or command.output()])


def jq(command: Command) -> Stream:
    """`env` and `$ENV` are the environment."""
    program = " ".join(command.args.all("program"))
    if "env" not in program.lower():
        return command.output()
    from shield.gate.programs.environment import listing

    names = leanre.constant(r"(?<![\w.\"])(?:env|\$ENV)\b(?:\.(\w+))?").findall(program)
    values = [command.shell.value(name) or "" if name else listing(command.shell).sketch for name in names]
    return joined([Stream(marks.obscured("".join(values))), command.output()])


def editor(command: Command) -> Stream:
    for file in command.args.operands:
        command.write(file, APPEND, Stream(marks.UNKNOWN, hints=[*command.words, command.stdin.sketch]))
    return command.output()
