"""The values in a `.env` file. Programs disagree on its syntax, so each one's reading is a secret."""

from __future__ import annotations

import io
import shlex
from collections.abc import Iterator

from dotenv.main import resolve_variables
from dotenv.parser import Binding, parse_stream

from shield.errors import ShieldError
from shield.files import decode_text


def assignments(path: str, data: bytes) -> list[tuple[str, str, set[str]]]:
    """Each name with its value as python-dotenv reads it, and as other programs may."""
    text = decode_text(data)
    if "\ufffd" in text and b"\0" not in data:  # a value must keep its bytes, UTF-8 or not
        text = data.decode("utf-8-sig", "surrogateescape")
    entries = []
    for binding in parse_stream(io.StringIO(text, newline=None)):
        name, value = _as_a_shell_reads(path, binding) if binding.error else (binding.key, binding.value)
        if name and value:
            entries.append((name, value, binding.original.string.partition("=")[2].strip()))
    expanded = resolve_variables([entry[:2] for entry in entries], override=True) if "${" in text else {}
    return [
        (name, value, {expanded.get(name) or value, *_other_readings(written, value)} - {value})
        for name, value, written in entries
    ]


def _as_a_shell_reads(path: str, binding: Binding) -> tuple[str, str]:
    """A line that only a shell accepts, such as `NAME='it'\\''s'`."""
    written = binding.original.string  # with any blank lines before it
    name, equals, value = (_shell_word(written.strip().removeprefix("export ")) or "").partition("=")
    if not equals or not name.isidentifier():
        line = binding.original.line + written.count("\n", 0, len(written) - len(written.lstrip()))
        raise ShieldError(f"{path}:{line}: not a NAME=value line")
    return name, value


def _other_readings(written: str, value: str) -> Iterator[str]:
    yield value.replace("$$", "$")  # Compose and Make
    if "\\" in written or written.endswith(";"):
        yield (_shell_word(written.removesuffix(";")) or "").replace("\\$", "$").replace("\\`", "`")
    if written.startswith("`"):  # Node
        yield written[1:].partition("`")[0]
    elif not written.startswith(("'", '"')) and "#" in written:
        yield written.partition("#")[0]  # Node
        if not written.partition("#")[2][:1].isspace():
            yield written  # `docker run --env-file`


def _shell_word(written: str) -> str | None:
    try:
        words = shlex.split(written)
    except ValueError:
        return None
    return words[0] if len(words) == 1 or (words and words[1].startswith("#")) else None
