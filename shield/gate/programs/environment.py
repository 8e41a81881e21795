"""Commands that set, unset or print variables."""

from __future__ import annotations

import os

from shield.gate import marks, paths
from shield.gate.call import HIGH
from shield.gate.shell import dispatch
from shield.gate.shell.stream import Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.shell.command import Command
    from shield.gate.shell.state import Shell


def listing(shell: Shell) -> Stream:
    """Every variable, one a line."""
    names = dict.fromkeys([*([] if shell.emptied else shell.scene.environ), *shell.variables])
    values = {name: marks.secret(name) if name in shell.sourced else shell.value(name) for name in names}
    return Stream("".join(f"{name}={value}\n" for name, value in values.items() if value is not None))


def load_variables(shell: Shell, source: Stream) -> None:
    """Take in the variables of the files that a stream comes from, as `source .env` does."""
    import io

    from dotenv.parser import parse_stream

    from shield.gate.protections.variables import is_secret

    source.absorb()
    shell.effects.grade("loading variables from a file", HIGH)
    for read in source.reads:
        content = (paths.content_of(read.path, 1 << 20) or b"").decode("utf-8-sig", "replace")
        for binding in parse_stream(io.StringIO(content)):
            if name := binding.key:
                hidden = is_secret(shell.scene, name, binding.value or None)
                shell.variables[name] = marks.secret(name) if hidden else marks.UNKNOWN
                shell.sourced |= {name}


def declare(command: Command) -> Stream:
    shell, operands = command.shell, command.args.operands
    if command.has("functions"):
        return Stream(marks.UNKNOWN)
    if not operands:
        return listing(shell)
    if command.has("print") and command.name != "export":
        return _values(shell, operands)
    for operand in operands:
        name, equals, value = operand.partition("=")
        if equals:
            shell.assign(name, (shell.value(value) or marks.UNKNOWN) if command.has("unexport") else value)
        elif command.has("unexport"):
            shell.assign(name, shell.value(name))
    if command.name == "export" or command.has("export"):
        from shield.gate.programs.git_settings import refuse_skip_switches

        # The shell may live on, so a later call's commit would have these too.
        refuse_skip_switches(shell)
    return Stream()


def unset(command: Command) -> Stream:
    for name in command.args.operands:
        if command.has("functions"):
            command.shell.functions.pop(name, None)
        else:
            command.shell.assign(name, None)
    return Stream()


def print_variables(command: Command) -> Stream:
    operands = command.args.operands
    return _values(command.shell, operands) if operands else listing(command.shell)


def list_processes(command: Command) -> Stream:
    """`ps e` prints each process's environment, the shell's own among them."""
    is_verbose = any(word.isalpha() and "e" in word for word in command.args.operands[:1])
    return Stream(marks.obscured(listing(command.shell).sketch if is_verbose else ""))


def _values(shell: Shell, names: list[str]) -> Stream:
    return Stream("".join(f"{shell.value(name) or marks.UNKNOWN}\n" for name in names))


def with_environment(command: Command) -> Stream:
    """`env`, and wrappers such as `sudo` that take assignments before the command."""
    shell = command.shell.fork()
    words = list(command.args.rest)
    if split := command.args.last("split"):
        words = [*split_words(split), *words]
    if words[:1] == ["-"] or command.has("empty-environment"):
        shell.emptied = True
        shell.variables.clear()
        words = words[words[:1] == ["-"] :]
    for name in command.args.all("unset"):
        shell.assign(name, None)
    count = next((index for index, word in enumerate(words) if "=" not in word), len(words))
    for assignment in words[:count]:
        name, _, value = assignment.partition("=")
        shell.assign(name, value)
    if words[count:]:
        return dispatch.run_command(shell, words[count:], command.stdin)
    return listing(shell) if command.name == "env" else Stream(marks.UNKNOWN)


def with_env_file(command: Command) -> Stream:
    """`dotenv` and its kind: they run a command with a file's variables, or print them."""
    shell, words = command.shell.fork(), command.args.rest
    files = command.args.all("env-file") or [".env"]
    if words[:1] in (["list"], ["get"]) or command.has("print"):
        for file in files:
            command.read(file)
        return command.input()
    for file in files:
        if os.path.isfile(shell.path(file)):
            load_variables(shell, command.read(file))
    words = words[words.index("--") + 1 :] if "--" in words else words[words[:1] == ["run"] :]
    return dispatch.run_command(shell, words, command.stdin) if words else Stream(marks.UNKNOWN)


def split_words(text: str) -> list[str]:
    import shlex

    try:
        return shlex.split(text)
    except ValueError:
        return text.split()
