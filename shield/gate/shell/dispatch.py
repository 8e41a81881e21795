"""From a simple command's words to its effects, by its entry in `rules/commands/`."""

from __future__ import annotations

import os

from shield.gate import marks
from shield.gate.call import HIGH, LOW, SAFE, UNKNOWN
from shield.gate.effects import ALTER_TREE, APPEND, REMOVE, REPLACE, TOUCH, Part
from shield.gate.refusals import hook_skip, people_only
from shield.gate.shell import access, specs, walk
from shield.gate.shell.command import Command
from shield.gate.shell.options import Arguments
from shield.gate.shell.stream import Stream, joined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from shield.gate.shell.specs import Spec
    from shield.gate.shell.state import Shell

_SYSTEM_FOLDERS = ("/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/opt/homebrew/bin")
_WRITE_KINDS = {"write": REPLACE, "edit": APPEND, "touch": TOUCH, "remove": REMOVE}


def run_command(shell: Shell, argv: Sequence[str], stdin: Stream) -> Stream:
    with shell.line:
        argv = [word.partition("\0")[0] for word in argv]  # where any program's argument ends
        word = argv[0]
        if shell.traces:
            access.show(Stream("".join(argv)))
        if word in shell.functions:
            return _call(shell, argv, stdin)
        if word in shell.calling:
            shell.effects.grade("a function that calls itself", UNKNOWN)
        if word in shell.aliases:
            import shlex

            inner = shell.fork()
            return walk.run_text(inner, f"{inner.aliases.pop(word)} {shlex.join(argv[1:])}", stdin)
        name = specs.program_name(marks.known_part(word))
        if name.startswith("git-") and specs.lookup("git " + name[4:]):
            name, argv = "git", ["git", name[4:], *argv[1:]]
        spec = specs.lookup(name) or specs.lookup(specs.UNLISTED if marks.is_known(word) else specs.UNNAMED)
        assert spec
        part = Part(f"`{name}`", SAFE, [name, *argv[1:]])
        part.operands = [name]
        shell.effects.parts.append(part)
        outputs = []
        if not marks.is_known(word) or ("/" in word and os.path.dirname(word) not in _SYSTEM_FOLDERS):
            from shield.gate.programs.shells import run_file

            # Whatever it is called, it may be anything.
            part.words = argv
            shell.effects.parts.append(Part(part.label, HIGH, argv))
            if spec.name == specs.UNLISTED:
                outputs.append(run_file(shell.fork(), argv, needs_shebang=True))
                spec.risk = spec.bare = HIGH
        return joined([*outputs, run_spec(shell, spec, argv[1:], part, stdin)])


def _call(shell: Shell, argv: Sequence[str], stdin: Stream) -> Stream:
    """Follow a function's body. A call of itself from inside is taken for a program."""
    script, node = definition = shell.functions.pop(argv[0])
    shell.line.uncalled.pop((script, node.id), None)
    outer, shell.arguments = shell.arguments, list(argv)
    shell.calling |= {argv[0]}
    body, *redirections = [child for child in node.named_children[1:] if child.type != "comment"] or [node]
    output = walk.Walker(shell, script, stdin).run(body, redirections) if body != node else Stream()
    shell.arguments, shell.functions[argv[0]] = outer, definition
    shell.calling -= {argv[0]}
    return output


def run_spec(shell: Shell, spec: Spec, words: Sequence[str], part: Part, stdin: Stream) -> Stream:
    """Analyse a command, or go on to its subcommand."""
    if spec.has_subcommands:
        leading = Arguments(spec, words, stop_at_operand=True)
        child = specs.lookup(f"{spec.name} {leading.rest[0]}") if leading.rest else None
        if child or (leading.rest and "own-subcommands" in spec.traits):
            command = Command(shell, words, leading, part, stdin)
            part.options |= leading.spellings
            _apply_roles(command)
            if "own-subcommands" in spec.traits:
                return _analyser(spec)(command)
            assert child
            return run_subcommand(command, child)
    command = Command(shell, words, Arguments(spec, words), part, stdin)
    part.operands += [*command.args.operands, *command.args.rest]
    part.options |= command.args.spellings
    only_describes = len(words) == 1 and (words[0] in ("--version", "--help") or command.has("version"))
    if only_describes and spec.name not in (specs.UNLISTED, specs.UNNAMED):
        return Stream(marks.UNKNOWN)
    _grade(command)
    _apply_roles(command)
    outputs = [walk.run_text(command.shell.fork(), text, stdin) for text in command.args.all("script")]
    if spec.analyser:
        outputs.append(_analyser(spec)(command))
    elif command.args.rest and spec.operands[-1] == "command":
        outputs.append(run_command(command.shell.fork(), command.args.rest, stdin))
    else:
        outputs.append(command.output())
    if command.has("network") and not spec.analyser.startswith("network."):
        from shield.gate.programs.network import send_arguments

        send_arguments(command)
    return joined(outputs)


def run_subcommand(command: Command, child: Spec) -> Stream:
    command.part.operands.append(command.args.rest[0])
    command.part.label = f"`{command.name} {command.args.rest[0]}`"
    return run_spec(command.shell, child, command.args.rest[1:], command.part, command.stdin)


def _analyser(spec: Spec) -> Callable[[Command], Stream]:
    module, _, function = spec.analyser.partition(".")
    loaded = __import__(f"shield.gate.programs.{module}", fromlist=[function])  # importlib is slow to load
    analyser: Callable[[Command], Stream] = getattr(loaded, function)
    return analyser


def _grade(command: Command) -> None:
    args = command.args
    if command.has("skips-hooks") or args.all("skips-hooks"):
        raise hook_skip(f"{command.part.label}, used this way,")
    if command.has("people-only"):
        raise people_only(command.part.label)
    risk = args.spec.risk if args.operands or args.rest else args.spec.bare
    by_flag = [grade for grade in (HIGH, LOW, SAFE) if grade in args.flags or args.all(grade)]
    command.part.raise_to(by_flag[0] if by_flag else risk)


def _apply_roles(command: Command) -> None:
    """Record what the option values and operands are for."""
    values = command.args.values
    for role, value in values:
        if role == "folder":
            command.shell = command.shell.fork()
            command.shell.cwd = command.shell.path(value)
        elif role == HIGH:
            command.part.raise_to(HIGH)
        elif role == "package" and value.lower().partition("=")[0] == "shield":
            raise people_only("Removing or replacing the shield package")
    in_place = command.has("in-place")
    for role, value in values:
        if role in ("read", "program-file") and not (in_place and role == "read"):
            command.read(value)
        elif role == "quoted":  # in error messages
            command.read(value).release()
    for role, value in values:
        if in_place and role in ("read", "file"):
            role = "edit"
        if role == "touch" and command.has("recursive"):
            command.write(value, ALTER_TREE)
        elif role in ("write", "edit"):
            content = command.output() if role == "write" else Stream(marks.UNKNOWN, hints=command.words)
            command.write(value, _WRITE_KINDS[role], content)
        elif role in _WRITE_KINDS:
            command.write(value, _WRITE_KINDS[role])
