"""Writing to a terminal, where users' text must stay text."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TextIO


def printable(text: str) -> str:
    """One line with control, direction and undecodable characters spelled as escapes."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def write(stream: TextIO, text: str) -> None:
    """Write in UTF-8 whatever the locale: a GUI or a server often starts hooks with none."""
    stream.flush()
    stream.buffer.write(text.encode("utf-8", "backslashreplace"))
    stream.flush()


def complain(message: str) -> None:
    """Tell the user about a failure, on standard error."""
    write(sys.stderr, "shield: " + "\n  ".join(map(printable, message.splitlines())) + "\n")
