"""Stretches of text to mask, and masking them."""

from __future__ import annotations

from itertools import chain

from shield.redact.marker import marker, marker_of_size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import TypeAlias

    from shield.redact.stores.content import Content

Data: TypeAlias = "bytes | Content"

_COPY_SIZE = 1 << 20


class Span:
    """A secret at `start:end`: `configured` or else detected, `verbatim` or else escaped or encoded.

    `width` is the size of a character there: 2 in UTF-16, 4 in UTF-32.
    """

    __slots__ = ("start", "end", "name", "configured", "verbatim", "width")

    def __init__(
        self, start: int, end: int, name: str, configured: bool, verbatim: bool, width: int = 1
    ) -> None:
        self.start = start
        self.end = end
        self.name = name
        self.configured = configured
        self.verbatim = verbatim
        self.width = width

    def at(self, start: int, end: int) -> Span:
        return Span(start, end, self.name, self.configured, self.verbatim, self.width)

    def replacement(self, same_size: bool = False) -> bytes:
        size = (self.end - self.start - 1) // self.width + 1
        text = marker_of_size(self.name, size) if same_size else marker(self.name)
        # A wide span runs from one ASCII byte to another, so this fits either byte order.
        return text if self.width == 1 else bytes(self.width - 1).join(bytes((byte,)) for byte in text)

    def __repr__(self) -> str:
        return f"Span({self.start}, {self.end}, {self.name!r})"


def merge(spans: Iterable[Span]) -> list[Span]:
    """In order, with overlapping spans joined. The user's name for a secret wins over a rule's."""
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end, not span.verbatim, span.name)):
        if not merged or span.start >= merged[-1].end:
            merged.append(span)
            continue
        last = merged[-1]
        namer = span if span.configured and not last.configured else last
        merged[-1] = namer.at(last.start, max(last.end, span.end))
    return merged


def within(spans: Iterable[Span], start: int, end: int) -> list[Span]:
    """What the spans cover of `start:end`, counted from `start`."""
    return [
        span.at(max(span.start, start) - start, min(span.end, end) - start)
        for span in spans
        if max(span.start, start) < min(span.end, end)
    ]


def mask(data: bytes | memoryview, spans: list[Span]) -> bytes:
    pieces: list[bytes | memoryview] = []
    position = 0
    for span in spans:
        pieces += (data[position : span.start], span.replacement())
        position = span.end
    return b"".join([*pieces, data[position:]])


def mask_text(data: bytes, spans: list[Span], errors: str) -> str:
    """Mask text that was encoded as UTF-8 with the given error handler."""
    return mask(data, merge(whole_characters(data, span) for span in spans)).decode("utf-8", errors)


def splice(data: Data, edits: Iterable[tuple[int, int, bytes]]) -> Iterator[bytes]:
    """The data in pieces, with each `start:end` replaced. Edits are in order and do not overlap."""
    position = 0
    for start, end, replacement in chain(edits, [(len(data), len(data), b"")]):
        for offset in range(position, start, _COPY_SIZE):
            yield data[offset : min(offset + _COPY_SIZE, start)]
        yield replacement
        position = end


def whole_characters(data: bytes, span: Span) -> Span:
    """A pattern over bytes may stop inside a character."""
    start, end = span.start, span.end
    while start > max(span.start - 3, 0) and 0x80 <= data[start] < 0xC0:
        start -= 1
    while end < min(span.end + 3, len(data)) and 0x80 <= data[end] < 0xC0:
        end += 1
    return span.at(start, end)
