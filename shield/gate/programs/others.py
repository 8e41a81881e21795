"""Programs that are not listed, and those that need only a line or two."""

from __future__ import annotations

import os

from shield.gate import marks, paths
from shield.gate.effects import APPEND
from shield.gate.refusals import hook_skip
from shield.gate.shell import dispatch
from shield.gate.shell.stream import Stream, joined, unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from shield.gate.shell.command import Command

# Programs that are worth following when they turn up among the arguments of an unknown wrapper.
_FOLLOWED = ("git", "shield", "bash", "sh", "zsh", "cat", "curl")


def agent_client(command: Command) -> Stream:
    if any("disableallhooks" in word.lower() or "features.hooks" in word for word in command.words):
        raise hook_skip("Starting an agent without its hooks")
    return command.output()


def note_addresses(command: Command) -> Stream:
    """A program that is given a web address probably fetches it."""
    has_address = False
    for word in command.words:
        head, _, rest = word.partition("://")
        scheme = next(filter(head.lower().endswith, ("https", "http")), None)
        if scheme and rest:
            has_address = True
            if " " not in head:  # in a sentence it is only mentioned
                command.shell.effects.urls.append(f"{scheme}://{rest}")
    if has_address:
        command.shell.effects.sends.append(" ".join(command.words))
    return command.output()


def unlisted(command: Command) -> Stream:
    outputs = [note_addresses(command)]
    if inner := inner_command(command):
        outputs.append(dispatch.run_command(command.shell.fork(), inner, command.stdin))
    return joined(outputs)


def inner_command(command: Command) -> Sequence[str]:
    words = command.words
    return words[next((i for i, word in enumerate(words) if word in _FOLLOWED), len(words)) :]


def formatter(command: Command) -> Stream:
    if not command.has("safe"):
        for word in command.args.operands:
            command.write(word, APPEND)
    return unknown()


def compose_config(command: Command) -> Stream:
    """Compose prints its model with the values of `.env` filled in."""
    from shield.gate.programs.text import variables_in
    from shield.redact.names import is_secret_name

    files = map(command.shell.path, paths.glob("*compose*.y*ml", command.shell.cwd))
    model = "".join(map(command.shell.line.text_of, files))
    takes_secrets = "env_file" in model or any(map(is_secret_name, variables_in(model)))
    if takes_secrets and os.path.exists(command.shell.path(".env")):
        command.read(".env")
    return command.output()


def kubernetes_get(command: Command) -> Stream:
    is_secret = any(word.partition("/")[0] in ("secret", "secrets") for word in command.args.operands[:1])
    shows_data = command.args.last("format", "name") not in ("name", "wide")
    return Stream(marks.secret("from a Kubernetes secret")) if is_secret and shows_data else unknown()


def print_setting(command: Command) -> Stream:
    """`aws configure get NAME`."""
    from shield.redact.names import is_secret_name

    return Stream(
        "".join(marks.secret(name) for name in command.args.operands if is_secret_name(name)) or marks.UNKNOWN
    )
