"""git: its global options, aliases, and the way to its subcommands."""

from __future__ import annotations

import os

from shield.gate import marks
from shield.gate.call import HIGH, SAFE, UNKNOWN
from shield.gate.effects import TOUCH, Part, Refusal
from shield.gate.refusals import HOOK_SKIP, SELF_PROTECT, hook_skip
from shield.gate.shell import dispatch, specs, walk
from shield.gate.shell.stream import Stream, unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from shield.gate.shell.command import Command
    from shield.gate.shell.state import Shell


def git(command: Command) -> Stream:
    if not command.args.rest:
        return unknown()
    shell = command.shell = command.shell.fork()
    for role, variable in (("git-dir", "GIT_DIR"), ("work-tree", "GIT_WORK_TREE")):
        if value := command.args.last(role):
            shell.variables[variable] = value
    if command.args.all("setting", "setting-from-variable") or shell.variables:
        _take_settings(command)
    name = command.args.rest[0]
    child = specs.lookup(f"git {name}")
    if child is None:
        return _unlisted(command)
    if "runs-hooks" in child.traits and (shell.variables or shell.emptied):
        from shield.gate.programs.git_settings import refuse_moved_settings, refuse_skip_switches

        refuse_skip_switches(shell)
        refuse_moved_settings(shell, "git")
    output = dispatch.run_subcommand(command, child)
    if command.part.risk != SAFE and "elsewhere" not in child.traits:
        command.write(shell.variables.get("GIT_WORK_TREE") or ".", TOUCH)
    return output


def _take_settings(command: Command) -> None:
    from shield.gate.programs.git_settings import apply_setting, settings_from_environment

    shell = command.shell
    settings = settings_from_environment(shell)
    for role, setting in command.args.values:
        key, _, value = setting.partition("=")
        if role.startswith("setting"):
            settings[key] = value if role == "setting" else shell.value(value) or marks.UNKNOWN
    for key, value in settings.items():
        apply_setting(command, key, value)
        if not marks.is_known(key):
            shell.effects.unchecked = "a git setting's name is not known"
        shell.line.git_settings[key.lower()] = value


def _unlisted(command: Command) -> Stream:
    """An alias, or an extension such as `git flow`."""
    from shield.gate.git_queries import setting

    shell, (name, *words) = command.shell, command.args.rest
    key = f"alias.{name.lower()}"
    if key in shell.aliases:
        return unknown()  # git refuses an alias that leads back to itself
    text = shell.line.git_settings.get(key) or (marks.is_known(name) and setting(shell.cwd, key))
    if text:
        shell.aliases[key] = text
        shell.effects.parts.append(Part(command.part.label, SAFE, command.part.words))
        return _run_alias(shell, text, words, command.stdin)
    command.part.operands += [word for word in command.args.rest if not word.startswith("-")]
    command.part.options |= {word for word in words if word.startswith("-")}
    command.part.raise_to(UNKNOWN)
    if any(word.startswith("--no-veri") for word in words):
        raise hook_skip("`--no-verify`")
    if not marks.is_known(name):
        shell.effects.unchecked = "git's subcommand is not known"
    return unknown()


def _run_alias(shell: Shell, text: str, words: Sequence[str], stdin: Stream) -> Stream:
    from shield.gate.programs.environment import split_words

    if not text.startswith("!"):
        return dispatch.run_command(shell, ["git", *split_words(text), *words], stdin)
    shell.effects.grade("a git alias that runs a shell", HIGH)
    shell.arguments = ["git", *words]
    return walk.run_text(shell, text[1:] + ' "$@"' * bool(words), stdin)


def vet_alias(command: Command, text: str) -> None:
    """Refuse to store an alias that could never be run."""
    try:
        _run_alias(command.shell.trial(), text, [], Stream())
    except Refusal as refusal:
        if refusal.cause in (HOOK_SKIP, SELF_PROTECT):
            raise


def work_folder(shell: Shell) -> str:
    """The folder from which git finds the repository that it will use. Unknown if none does."""
    git_dir, work_tree = (shell.variables.get(name) for name in ("GIT_DIR", "GIT_WORK_TREE"))
    if any(
        shell.variables.get(name) for name in ("GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
    ):
        return marks.UNKNOWN
    if not git_dir and not work_tree:
        return shell.cwd
    top = os.path.realpath(shell.path(work_tree or "."))
    is_usual = os.path.realpath(shell.path(git_dir or ".git")) == os.path.join(top, ".git")
    return top if is_usual else marks.UNKNOWN
