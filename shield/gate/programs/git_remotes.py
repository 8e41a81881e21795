"""git subcommands that reach a remote."""

from __future__ import annotations

import os

from shield.gate.effects import TOUCH, Push
from shield.gate.programs.git import work_folder
from shield.gate.programs.git_settings import apply_setting
from shield.gate.refusals import hook_skip
from shield.gate.shell.stream import Stream, unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.shell.command import Command


def push(command: Command) -> Stream:
    shell, operands = command.shell, command.args.operands
    if any(refspec.startswith("+") for refspec in operands[1:]):
        command.part.options |= {"--force", "-f"}
    remote = operands[0] if operands else command.args.last("remote")
    _note_remote(command, remote)
    refuse_faked_tracking(command)
    if not command.has("delete", "safe"):
        selects = command.args.flags & {"all", "tags", "follow-tags", "mirror"}
        if any(
            key.startswith(("push.", "remote.")) and key.endswith(("push", "mirror", "default"))
            for key in shell.line.git_settings
        ):
            selects.add("all")
        shell.effects.pushes.append(
            Push(work_folder(shell), remote, operands[1:], selects, list(shell.line.revisions))
        )
    return unknown()


def push_part(command: Command) -> Stream:
    """`git subtree push` and `git lfs push` send something of the present branch."""
    del command.args.operands[1:]
    return push(command)


def name_remote(command: Command) -> Stream:
    for word in command.args.operands[1:]:
        _note_remote(command, word)
    return Stream()


def _note_remote(command: Command, word: str) -> None:
    from shield.gate.programs.network import note_host

    if "://" in word and not word.startswith("file:"):
        command.shell.effects.urls.append(word)
        command.shell.effects.sends.append(" ".join(command.words))
    elif ":" in word.partition("/")[0] and not word.startswith("file:"):
        note_host(command, word)


def fetch(command: Command) -> Stream:
    """fetch, pull, ls-remote and clone."""
    operands = command.args.operands
    for word in operands[:1]:
        _note_remote(command, word)
    if command.name == "git pull" and operands[:1] == ["."]:
        command.shell.line.revisions += operands[1:]
    for setting in command.args.all("setting"):
        apply_setting(command, *setting.partition("=")[::2])
    if command.name == "git clone" and operands:
        name = os.path.basename(operands[0].rstrip("/")).removesuffix(".git")
        command.write(operands[1] if len(operands) > 1 else name, TOUCH)
    refuse_faked_tracking(command)
    return unknown()


def refuse_faked_tracking(command: Command) -> Stream:
    """A push is not scanned for what the remote-tracking branches hold, so only a remote may move them."""
    source, *others = command.args.operands or [""]
    if command.name == "git symbolic-ref":
        is_faked = "remotes/" in source and any("remotes/" not in target for target in others)
    else:
        is_faked = source == "." and any("remotes/" in refspec.partition(":")[2] for refspec in others)
    if is_faked:
        raise hook_skip("Moving a remote-tracking branch by hand")
    return Stream("HEAD\n") if command.args.operands == ["HEAD"] else unknown()
