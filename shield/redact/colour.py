"""Secrets with terminal colours inside them, as `grep --color` prints a token whose prefix it matched."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate

from shield.redact.spans import Span

# Control sequences, and the choice of a character set that some terminals' colour reset includes.
SEQUENCE = re.compile(rb"(\x1b(?:\[[0-9;:?]{0,32}[A-Za-z]|\([0B]))")
# Sequences with a word on each side, which may be one word in two colours or two words.
_BETWEEN_WORDS = re.compile(
    rb"\x1b(?<=\w\x1b)(?:[\[(][0-9;:?]{0,32}[A-Za-z]\x1b)*+[\[(][0-9;:?]{0,32}[A-Za-z]\w"
)


def coloured_spans(text: bytes, find: Callable[[bytes], list[Span]]) -> list[Span]:
    """What `find` finds once the colours are gone, in pieces that leave the colours in place."""
    spans = find(SEQUENCE.sub(b"", text))
    placed = list(_placed(spans, text)) if spans else []
    return placed + find(blanked(text)) if _BETWEEN_WORDS.search(text) else placed


def blanked(text: bytes) -> bytes:
    """With spaces in the place of each sequence."""
    return SEQUENCE.sub(lambda sequence: b" " * len(sequence[0]), text)


def _placed(spans: list[Span], text: bytes) -> Iterator[Span]:
    pieces = SEQUENCE.split(text)  # plain text at even positions
    written_at = list(accumulate(map(len, pieces), initial=0))
    plain_at = list(accumulate(map(len, pieces[::2]), initial=0))
    for span in spans:
        for index in range(bisect_right(plain_at, span.start) - 1, bisect_left(plain_at, span.end)):
            shift = written_at[2 * index] - plain_at[index]
            start, end = max(span.start, plain_at[index]), min(span.end, plain_at[index + 1])
            if start < end:
                yield span.at(start + shift, end + shift)
