"""Secrets in the rows of a hex dump, as `xxd`, `hexdump -C`, `od -tx1` and packet tracers print them."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate

from shield.redact.forms import PLAIN, Form
from shield.redact.spans import Span
from shield.redact.spelling import follow

_ROW_SIZE = 16
_OFFSET = rb"0(?:(?<![0-9A-Za-z]0)|(?<=\\[nt]0)|(?<=0x0))[0-9a-f]{2,6}0[: ][ -]{0,2}"
_ROW = re.compile(_OFFSET + rb"((?:[0-9A-Fa-f]{2}[ -]{0,2}){0,15}[0-9A-Fa-f]{2})(?![0-9A-Za-z])")
_ROW_UNDER_WAY = re.compile(_OFFSET + rb"(?:[0-9A-Fa-f]{2}[^\n]{0,80}|[0-9A-Fa-f]?)\Z")
_BYTE = re.compile(rb"\w\w")
_AS_SHOWN = bytes(byte if 32 <= byte < 127 else ord(".") for byte in range(256))
# The most that stands between one row's digits and the next row: padding, its text, a log's prefix.
_GAP = 256


class _Dump:
    """The rows in a text, and the bytes that they show. A line break stands for bytes that are missing."""

    def __init__(self, text: bytes, start: int = 0) -> None:
        self.rows = list(_ROW.finditer(text, start))
        self.contents = [bytes.fromhex(row[1].replace(b"-", b"").decode()) for row in self.rows]
        pieces = [content + b"\n" * (len(content) < _ROW_SIZE) for content in self.contents]
        self.starts = list(accumulate(map(len, pieces), initial=0))
        self.data = b"".join(pieces)


def dumped_spans(text: bytes, find: Callable[[bytes], list[Span]]) -> Iterator[Span]:
    """What `find` finds in the dumped bytes: in each row its digits, and its part of the text column."""
    dump = _Dump(text)
    for span in find(dump.data) if dump.data else ():
        for index in range(bisect_right(dump.starts, span.start) - 1, bisect_left(dump.starts, span.end)):
            row, content, base = dump.rows[index], dump.contents[index], dump.starts[index]
            first, last = max(span.start - base, 0), min(span.end - base, len(content))
            if first < last:
                digits = list(_BYTE.finditer(text, *row.span(1)))
                yield Span(digits[first].start(), digits[last - 1].end(), span.name, span.configured, False)
                for start, end in _in_text_column(text, row.end(), content.translate(_AS_SHOWN), first, last):
                    yield Span(start, end, span.name, span.configured, False)


def _in_text_column(text: bytes, after: int, shown: bytes, first: int, last: int) -> list[tuple[int, int]]:
    """Where `shown[first:last]` is, if the row has such a column. It may be escaped, as in a transcript."""

    def end_of(part: bytes, start: int) -> int:
        words = b" ".join(part.split())
        return follow(Form("", PLAIN, words, part), text, start)[0] if words else start

    for column in range(after + 1, min(after + 4 * _ROW_SIZE, len(text))):
        if text[column] == ord("\n"):
            break
        if text[column] != ord(" ") and end_of(shown, column) >= 0:
            start, end = end_of(shown[:first], column), end_of(shown[:last], column)
            start = end - len(text[start:end].lstrip(b" "))
            return [(start, end)] if start < end else []
    return []


def unfinished_rows(text: bytes, line_start: int, limit: int, settled: Callable[[bytes], int]) -> int:
    """Where the rows start that show a secret which may go on past the text; else the text's length.

    `settled` tells how much of some bytes is safe to give out.
    """
    under_way = _ROW_UNDER_WAY.search(text, max(line_start, len(text) - _GAP))
    end = under_way.start() if under_way else len(text)
    last_line = text.rfind(b"\n", max(line_start - _GAP, 0), max(line_start - 1, 0)) + 1
    if not _ROW.search(text, max(last_line, end - 2 * _GAP), end):
        return end
    dump = _Dump(text[:end], max(end - limit, 0))
    safe = settled(dump.data)
    if safe == len(dump.data) or len(dump.contents[-1]) < _ROW_SIZE:
        return end
    return dump.rows[bisect_right(dump.starts, safe) - 1].start()
