"""The settings and variables by which git's hooks can be switched off."""

from __future__ import annotations

from shield.cache import load_data
from shield.gate import marks, paths
from shield.gate.call import HIGH, LOW
from shield.gate.effects import APPEND, Read
from shield.gate.refusals import hook_skip
from shield.gate.shell.stream import Stream, unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.shell.command import Command
    from shield.gate.shell.state import Shell


def _is_listed(kind: str, key: str) -> bool:
    return any(paths.wildcard(pattern, key.lower()) for pattern in load_data("gate.toml")["git"][kind])


def refuse_hook_setting(key: str) -> None:
    if _is_listed("hook_settings", marks.known_part(key).strip()):
        raise hook_skip(f"Setting or removing {key}")


def apply_setting(command: Command, key: str, value: str) -> None:
    """Judge one setting, given by `-c` or by `git config`."""
    refuse_hook_setting(key)
    if not _is_listed("harmless_settings", key) and value not in ("", "cat", "true", "false"):
        command.part.raise_to(HIGH)  # many settings name a program to run


def settings_from_environment(shell: Shell) -> dict[str, str]:
    settings = {}
    for name, value in shell.variables.items():
        if value and name.startswith("GIT_CONFIG_KEY_"):
            settings[value] = shell.variables.get(name.replace("KEY", "VALUE")) or ""
        elif value and name == "GIT_CONFIG_PARAMETERS":
            from shield.gate.programs.environment import split_words

            settings |= dict(word.partition("=")[::2] for word in split_words(value))
    return settings


def refuse_skip_switches(shell: Shell) -> None:
    for key in settings_from_environment(shell):
        refuse_hook_setting(key)
    switches = load_data("gate.toml")["git"]["skip_switches"]
    for name, value in shell.variables.items():
        if value and any(
            paths.wildcard(switch, f"{name}={marks.known_part(value, '0')}") for switch in switches
        ):
            raise hook_skip(f"Setting {name}")


def refuse_moved_settings(shell: Shell, program: str) -> None:
    """A global install and the user's policy are found through these variables."""
    if shell.emptied:
        raise hook_skip(f"Running {program} with an emptied environment")
    for name in load_data("gate.toml")["git"]["settings_folders"]:
        is_same = not name.startswith("GIT_") and shell.variables.get(name) == shell.scene.environ.get(name)
        if name in shell.variables and not is_same:
            raise hook_skip(f"Changing {name} for {program}")


def config(command: Command) -> Stream:
    operands, flags = list(command.args.operands), command.args.flags
    if operands and operands[0] in (
        "get",
        "list",
        "set",
        "unset",
        "edit",
        "rename-section",
        "remove-section",
    ):
        flags = flags | {operands.pop(0)}
    for file in command.args.all("settings-file"):
        command.shell.effects.reads.append(Read(command.shell.path(file)))
    if "edit" in flags:
        raise hook_skip("Editing git's settings with an editor")
    changes = flags & {"set", "unset", "rename-section", "remove-section"}
    if flags & {"get", "list"} or not operands or (len(operands) == 1 and not changes):
        return unknown()
    command.part.raise_to(HIGH if command.has("shared") else LOW)
    for file in command.args.all("settings-file"):
        command.write(file, APPEND, Stream(" = ".join(operands)))
    if changes & {"rename-section", "remove-section"}:
        for section in operands:
            refuse_hook_setting(f"{section}.hooksPath")
            refuse_hook_setting(f"{section}.path")
        return Stream()
    key, value = operands[0], " ".join(operands[1:2])
    apply_setting(command, key, value)
    command.shell.line.git_settings[key.lower()] = value
    if key.lower().startswith("alias.") and value:
        from shield.gate.programs.git import vet_alias

        vet_alias(command, value)
    return Stream()
