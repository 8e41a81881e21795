"""Secrets in UTF-16 and UTF-32, found and masked where they lie, since encodings get mixed in one log."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator

from shield.redact.spans import Span

# Each pattern starts with its NULs, which makes the search fast, and looks back at the first character.
_RUNS = {
    2: re.compile(rb"\0(?<=[^\0]\0)(?:[^\0]\0){2,}+[^\0]?"),
    4: re.compile(rb"\0\0\0(?<=[^\0]\0\0\0)(?:[^\0]\0\0\0){2,}+[^\0]?"),
}
_SAMPLE = 12


def wide_spans(text: bytes, find: Callable[[bytes], list[Span]]) -> Iterator[Span]:
    """What `find` finds in the runs of wide characters, each run being a line."""
    for width, pattern in _RUNS.items():
        narrow, starts, origins = bytearray(), [], []
        for run in pattern.finditer(text):
            starts.append(len(narrow))
            origins.append(run.start() - 1)
            narrow += text[run.start() - 1 : run.end() : width] + b"\n"
        for span in find(bytes(narrow)) if narrow else ():
            first, last = (
                origins[index] + (offset - starts[index]) * width
                for offset in (span.start, span.end - 1)
                for index in [bisect_right(starts, offset) - 1]
            )
            if (last - first) % width == 0 and last < len(text):
                yield Span(first, last + 1, span.name, span.configured, span.verbatim, width)


def final_width(text: bytes) -> int:
    """The size of a character if the text ends in wide ones, else 0."""
    tail = text[-_SAMPLE:]
    if 0 not in tail:
        return 0
    return 4 if b"\0\0\0" in tail else 2 if tail.count(0) >= len(tail) // 2 - 1 else 0
