"""Commands that reach the network: what they send, and where."""

from __future__ import annotations

from shield.gate import marks
from shield.gate.call import HIGH, LOW
from shield.gate.effects import REPLACE
from shield.gate.refusals import secret_shown
from shield.gate.shell import access
from shield.gate.shell.stream import Stream, joined, unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.shell.command import Command

_READING_METHODS = ("GET", "HEAD", "OPTIONS")


def note_host(command: Command, word: str) -> None:
    """Record the host of `user@host:path` or of a URL."""
    command.shell.effects.sends += command.words
    if "://" in word and not word.startswith(("ssh", "rsync", "scp", "sftp")):
        return  # a storage bucket, whose host the word does not tell
    if command.has("remote-host"):
        host, _, path = word.partition(":")
        command.shell.effects.urls.append(word if "://" in word else f"//{host}/{path.lstrip('/')}")


def send_arguments(command: Command) -> Stream:
    """Record what a network command's words and input carry."""
    shell, args = command.shell, command.args
    shell.effects.sends.append(" ".join(command.part.words))
    outputs = []
    for role, value in args.values:
        if role in ("body", "body-or-file", "url", "text") and (names := marks.secrets_in(value)):
            raise secret_shown(names[0], "send")
        if role == "upload":
            access.send(shell, command.read(value))
        elif role == "keyed-upload":
            access.send(shell, command.read_tree(value.rpartition("=")[2]))
        elif role in ("body-or-file", "header") and (file := _named_file(value, role)):
            access.send(shell, command.read(file))
        elif role == "url" and value.lower().startswith("file:"):
            from urllib.parse import unquote, urlsplit

            outputs.append(command.read(unquote(urlsplit(value).path)))
        elif role in ("url", "host"):
            shell.effects.urls.append(value)
        if role in ("body", "body-or-file", "upload") or (
            role == "method" and value.upper() not in _READING_METHODS
        ):
            command.part.raise_to(HIGH)
    if command.has("sends-input"):
        access.send(shell, command.stdin)
    return joined(outputs)


def _named_file(value: str, role: str) -> str:
    """The file in `@file`, `name=@file`, `name=<file`, `name@file` or `@file;type=x`."""
    name, sign, file = value.replace("=<", "=@", 1).partition("@")
    is_reference = not name or (
        role != "header" and name.rstrip(":=").replace("-", "_").replace("[]", "").isidentifier()
    )
    return file.partition(";")[0].strip('"') if sign and is_reference else ""


def fetch(command: Command) -> Stream:
    """`curl`, `wget` and HTTPie."""
    args = command.args
    if command.name in ("http", "https", "xh"):
        operands = args.operands
        has_method = bool(operands) and operands[0].isalpha() and operands[0].isupper()
        roles = ["method"] * has_method + ["url"]
        items = [
            ("header" if ":" in item.partition("=")[0] else "body-or-file", item)
            for item in operands[len(roles) :]
        ]
        args.values = [
            *(pair for pair in args.values if pair[0] != "value"),
            *zip(roles, operands, strict=False),
            *items,
        ]
    local = send_arguments(command)
    if args.all("redirects"):
        command.shell.effects.urls.append(marks.UNKNOWN)
        command.part.raise_to(HIGH)
    if command.has("verbose") and (names := marks.secrets_in("".join(command.words))):
        raise secret_shown(names[0])
    targets = args.all("download")
    if not targets and command.has("saves") and not command.has("safe"):
        folder = args.last("download-folder", ".")
        names = [url.partition("?")[0].rpartition("/")[2] or "index.html" for url in args.all("url")]
        targets = [f"{folder}/{name}" for name in names]
    for target in targets:
        command.write(target, REPLACE, Stream(marks.UNKNOWN, local.reads))
    command.part.raise_to(LOW)
    return joined([local, unknown()])


def remote_shell(command: Command) -> Stream:
    """`ssh` and `nc`: the first operand is the host."""
    for host in command.args.operands[:1]:
        note_host(command, host)
    if names := marks.secrets_in(" ".join(command.args.rest)):
        raise secret_shown(names[0], "send")
    send_arguments(command)
    if command.name != "ssh":
        return unknown()
    from shield.gate.programs.shells import run_elsewhere

    return run_elsewhere(command.shell, " ".join(command.args.rest))


def socat(command: Command) -> Stream:
    """Each address is a file, or a kind and its parameters: `FILE:name`, `TCP:host:port`."""
    for address in command.args.operands:
        kind, colon, rest = address.partition(",")[0].partition(":")
        if not colon or kind.lower() in ("file", "open", "gopen"):
            access.send(command.shell, command.read(rest or kind))
        else:
            command.shell.effects.urls.append("//" + rest)
    send_arguments(command)
    return unknown()
