"""Undo backslash escapes, percent-encoding and HTML entities, and map what is found back."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import accumulate

from shield.detect.encoded.matches import has_fixed_format, moved

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from shield.detect.encoded.matches import Find
    from shield.model import Match

# Escaping twice only lengthens an escape (`\\\"`, `%253D`, `&amp;quot;`), so one pass undoes any number of
# rounds. A row of backslashes always matches, which keeps the search linear.
_ESCAPE = re.compile(
    rb"""(\\+(?:u[0-9A-Fa-f]{4}|x[0-9A-Fa-f]{2}|[01][0-7]{2}|[nrt"'/])?"""
    rb"|%(?:25)*[0-9A-Fa-f]{2}"
    rb"|&(?:amp;)*(?:\#[0-9]{1,7}|\#[Xx][0-9A-Fa-f]{1,6}|amp|quot|apos|lt|gt);)"
)
_NAMED = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"": b"\\"}
_ENTITIES = {b"amp": b"&", b"quot": b'"', b"apos": b"'", b"lt": b"<", b"gt": b">"}

_CONTEXT = 200
_WORD_BYTES = bytes(byte for byte in range(33, 127) if byte not in b'",<>')
_REST_OF_WORD = re.compile(b"[%s]*" % re.escape(_WORD_BYTES))
# How far before a value an escape can be and still have hidden the value's name.
_NAME_REACH = 40


def reveal_escapes(text: bytes, hits: list[int], find: Find) -> Iterator[Match]:
    for start, end in _regions(text, hits):
        # Plain text at even positions, escapes at odd ones.
        written = _ESCAPE.split(text[start:end])
        decoded = written.copy()
        decoded[1::2] = map(_decode, written[1::2])
        if decoded != written and (matches := find(b"".join(decoded))):
            yield from _placed(matches, written, decoded, start)


def _regions(text: bytes, hits: list[int]) -> Iterator[tuple[int, int]]:
    """The text around the hits, in stretches that do not overlap and do not end inside a word."""
    start = end = 0
    for hit in hits:
        if hit - _CONTEXT > end:
            before = text[end : hit - _CONTEXT].rstrip(_WORD_BYTES)
            if before:
                if end:
                    yield start, end
                start = end + len(before)
        if hit + _CONTEXT > end and (word := _REST_OF_WORD.match(text, hit + 2 * _CONTEXT)):
            end = word.end()
    yield start, end


@lru_cache(maxsize=1024)
def _decode(escape: bytes) -> bytes:
    if escape.startswith(b"%"):
        return bytes([int(escape[-2:], 16)])
    if escape.startswith(b"&"):
        name = escape[1:-1].rpartition(b";")[2].lower()
        if name in _ENTITIES:
            return _ENTITIES[name]
        return _character(int(name[2:], 16) if name.startswith(b"#x") else int(name[1:]))
    body = escape.lstrip(b"\\")
    if len(body) <= 1:
        return _NAMED.get(body, body)
    if body.startswith(b"u"):
        return _character(int(body[1:], 16))
    return bytes([int(body[1:], 16) if body.startswith(b"x") else int(body, 8)])


def _character(code: int) -> bytes:
    return chr(min(code, 0x10FFFF)).encode(errors="replace")


def _placed(matches: list[Match], written: list[bytes], decoded: list[bytes], base: int) -> Iterator[Match]:
    """Move matches from the decoded pieces onto the written ones. An escape is taken whole or not at all."""
    written_at = list(accumulate(map(len, written), initial=base))
    decoded_at = list(accumulate(map(len, decoded), initial=0))
    for match in matches:
        first = bisect_right(decoded_at, match.start) - 1
        last = bisect_left(decoded_at, match.end) - 1
        lead, length = match.start - decoded_at[first], match.end - decoded_at[last]
        start = written_at[first] + (0 if first % 2 else lead)
        end = written_at[last + 1] if last % 2 else written_at[last] + length
        holds_escape = first != last or first % 2
        touches_escape = (first > 0 and lead <= _NAME_REACH) or match.end == decoded_at[last + 1]
        # A guess far from any escape was weighed already, with more of its surroundings.
        if holds_escape or touches_escape or has_fixed_format(match):
            yield moved(match, start, end, "escaped text")
