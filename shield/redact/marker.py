"""The text that stands in for a secret: `[REDACTED:NAME]`."""

from __future__ import annotations

OPENING = b"[REDACTED:"
MAX_NAME = 80
PADDING = b"*"

_NAME_CHARACTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.-"


def marker_name(name: str) -> str:
    """The name, in characters that need no escaping wherever a marker lands."""
    if name.strip(_NAME_CHARACTERS):
        name = "".join(char if char in _NAME_CHARACTERS else "_" for char in name)
    return name[:MAX_NAME] or "secret"


def marker(name: str) -> bytes:
    return OPENING + marker_name(name).encode() + b"]"


def marker_of_size(name: str, size: int) -> bytes:
    """As much of a marker as fits in exactly `size` bytes, for formats that store lengths."""
    fitting = next(text for text in (marker(name), b"[REDACTED]", b"") if len(text) <= size)
    return fitting.ljust(size, PADDING)


def find_markers(data: bytes, start: int = 0, end: int | None = None) -> list[tuple[int, int]]:
    """The start and end of each marker in `data[start:end]`."""
    found = []
    while (start := data.find(OPENING, start, end)) >= 0:
        name_start = start + len(OPENING)
        closing = data.find(b"]", name_start, name_start + MAX_NAME + 1)
        if closing > name_start and not data[name_start:closing].strip(_NAME_CHARACTERS.encode()):
            found.append((start, closing + 1))
        start = name_start
    return found
