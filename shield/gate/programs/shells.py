"""Commands that run shell text: `bash -c`, `source`, a script, `watch`, `docker exec`."""

from __future__ import annotations

import os

from shield.gate import marks, paths
from shield.gate.call import HIGH, UNKNOWN
from shield.gate.effects import Refusal
from shield.gate.refusals import HOOK_SKIP
from shield.gate.shell import access, walk
from shield.gate.shell.stream import Stream, joined, unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from shield.gate.effects import Read
    from shield.gate.shell.command import Command
    from shield.gate.shell.state import Shell

_MAX_SCRIPT_BYTES = 16 << 10


def run_shell(command: Command) -> Stream:
    shell, rest = command.shell.fork(), command.args.rest
    shell.aliases.clear()
    shell.traces = command.has("trace")
    if command.has("inline") and rest:
        shell.arguments = rest[1:] or [command.name]
        return walk.run_text(shell, rest[0], command.stdin)
    command.part.raise_to(HIGH)
    if rest and not command.has("from-stdin") and rest[0] not in ("-", "/dev/stdin"):
        command.read(rest[0])  # an error quotes the file
        return unknown() if command.has("check-only") else run_file(shell, rest)
    command.stdin.release()
    shell.arguments = [command.name, *rest]
    return walk.run_text(shell, command.stdin.text())


def run_powershell(command: Command) -> Stream:
    from shield.gate.shell.loose import run_powershell

    text = " ".join([*command.args.all("code"), *command.args.operands])
    if encoded := command.args.last("encoded"):
        from shield.gate.programs.text import from_base64

        text = from_base64(encoded).replace("\0", "")
    return run_powershell(command.shell.fork(), text or command.stdin.text())


def run_joined(command: Command) -> Stream:
    """`watch` and the like join their words and hand them to a shell."""
    return walk.run_text(command.shell.fork(), " ".join(command.args.rest), command.stdin)


def run_in_terminal(command: Command) -> Stream:
    """`tmux` and `screen` take a command as one word or as their last words."""
    from shield.gate.programs.others import unlisted

    scripts = [word for word in command.words if " " in word]
    return joined([unlisted(command), *(walk.run_text(command.shell.fork(), text) for text in scripts)])


def source(command: Command) -> Stream:
    from shield.gate.protections.sensitive import SensitiveFiles

    shell, rest = command.shell, command.args.rest
    if not rest:
        return Stream()
    if rest[0] in ("/dev/stdin", *shell.line.pipes):
        text = command.read(rest[0])
        text.release()
        return walk.run_text(shell, text.text())
    if SensitiveFiles(shell.scene).reached(shell.path(rest[0]), shell.effects.links):
        from shield.gate.programs.environment import load_variables

        if shell.traces:
            return command.read(rest[0])
        load_variables(shell, command.read(rest[0]))
        return Stream()
    return run_file(shell, rest)


def run_file(shell: Shell, argv: Sequence[str], needs_shebang: bool = False) -> Stream:
    """Follow a script: in full if this line wrote it, and otherwise only for its gravest effects."""
    line, path = shell.line, os.path.normpath(shell.path(argv[0]))
    if argv[0] in line.pipes:
        return walk.run_text(shell, access.read(shell, argv[0], Stream()).text())
    if path in line.script_files:
        return unknown()
    is_fresh = path in line.written
    text = line.text_of(path) if is_fresh else paths.text_of(path, _MAX_SCRIPT_BYTES)
    first_line = text.partition("\n")[0]
    names_shell = first_line.startswith("#!") and any(word.endswith("sh") for word in first_line.split())
    if needs_shebang and not names_shell and (first_line.startswith("#!") or not path.endswith(".sh")):
        return unknown()
    if is_fresh:
        line.script_files.append(path)
        outer, shell.arguments = shell.arguments, list(argv)
        output = walk.run_text(shell, text)
        shell.arguments = outer
        line.script_files.pop()
        return output
    if not marks.is_known(text):
        return unknown()
    trial = shell.trial()
    trial.line.script_files.append(path)
    trial.arguments = list(argv)
    return _skim(shell, trial, text, lambda read: os.path.exists(read.path))


def run_elsewhere(shell: Shell, text: str) -> Stream:
    """Follow a command that runs in a container or on another machine, where only a file's name tells."""
    output = _skim(shell, shell.trial(), text, lambda read: True)
    for read in output.reads:
        read.stored = True
    return output


def run_in_container(command: Command) -> Stream:
    """`docker exec` and its kind. The command starts at the first word that names a program of note."""
    import shlex

    from shield.gate.programs.others import inner_command

    return joined([run_elsewhere(command.shell, shlex.join(inner_command(command))), command.output()])


def _skim(shell: Shell, trial: Shell, text: str, counts: Callable[[Read], bool]) -> Stream:
    """Count only skipped hooks and the files that the text prints.

    Its other effects depend on branches or places that cannot be seen here, and would deny everyday work.
    """
    try:
        output = walk.run_text(trial, text)
    except Refusal as refusal:
        if refusal.cause == HOOK_SKIP:
            raise
        shell.effects.grade("a script", UNKNOWN)
        return unknown()
    except paths.TreeTooLarge:
        return unknown()
    finally:
        shell.line.steps = trial.line.steps
    printed = [read for read in output.reads if read.below is None and counts(read)]
    shell.effects.reads += printed
    return Stream(marks.UNKNOWN, printed)
