"""The edits that redact a text file. In JSON only the insides of values change."""

from __future__ import annotations

import json
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from operator import attrgetter

from shield.redact.fields import maskable, masked_key
from shield.redact.redactor import Redactor
from shield.redact.spans import Data, Span, merge, whole_characters, within

Edit = tuple[int, int, bytes]

_BOM = b"\xef\xbb\xbf"
_DOCUMENT_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*[\[{\"]")
_HEAD_SIZE = 4096
_START = attrgetter("start")
_JSON_HEAD = re.compile(rb'(?:[][{},\s\d.eE+-]|true|false|null)*+(?:"|\w{0,4}\Z)')
_TOKEN = re.compile(rb'"(?P<string>(?:[^"\\]++|\\.)*+)"(?P<colon>\s*:)?|(?P<number>-?\d[\d.eE+-]*)|\}')
_ESCAPE = re.compile(rb"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\.")


class TextEditor:
    """`masked` counts the secrets by name."""

    def __init__(self, redactor: Redactor, masked: Counter[str]) -> None:
        self._redactor = redactor
        self._masked = masked
        self._renamed: dict[bytes, bytes] = {}

    def edits(self, data: Data, spans: Iterable[Span]) -> Iterator[Edit]:
        """For one JSON document, or else line by line, as JSON Lines or as plain text."""
        groups = _by_lines(data, spans)
        for number, (start, end, group) in enumerate(groups):
            if number == 0 and _is_document(data):
                yield from self._json_edits(
                    data[:], 0, group + [span for *_, rest in groups for span in rest]
                )
            elif _are_json_lines(data, start, end):
                yield from self._json_edits(data[start:end], start, group)
            else:
                yield from (self._edit(span, 0) for span in group)

    def _json_edits(self, text: bytes, base: int, spans: list[Span]) -> Iterator[Edit]:
        """`text` starts at `base` of the data, in which the spans and the edits are counted."""
        first = 0
        key = b""
        for token in _TOKEN.finditer(text):
            kind = token.lastgroup
            if kind is None:
                key = b""
                continue
            start, end = token.span("number" if kind == "number" else "string")
            start, end = base + start, base + end
            if kind == "colon":
                key = token["string"]
            while spans[first].end <= start:
                if (first := first + 1) == len(spans):
                    return
            if spans[first].start >= end or start == end:
                continue
            last = bisect_left(spans, end, first, min(first + end - start, len(spans)), key=_START)
            inside = within(spans[first:last], start, end)
            if kind == "string":
                value = token["string"]
                for span in _on_boundaries(
                    value, maskable(self._redactor, key.decode("latin-1"), value, inside)
                ):
                    yield self._edit(span, start)
            elif kind == "colon":
                if (masked := masked_key(self._redactor, key, self._renamed)) != key:
                    self._masked[inside[0].name] += 1
                    yield start, end, masked
            elif inside[0].end - inside[0].start == end - start:  # digits inside a longer number are chance
                yield start, end, b'"%s"' % self._edit(inside[0], 0)[2]

    def _edit(self, span: Span, base: int) -> Edit:
        self._masked[span.name] += 1
        return base + span.start, base + span.end, span.replacement()


def is_json(text: bytes) -> bool:
    if not _DOCUMENT_START.match(text):
        return False
    try:
        # Only validity matters, so build no objects and convert no numbers.
        json.loads(
            text.removeprefix(_BOM).decode("latin-1"), strict=False, object_pairs_hook=len, parse_int=len
        )
    except RecursionError:
        return True  # the tokens are read without recursion
    except ValueError:
        return False
    return True


def _may_be_json(head: bytes) -> bool:
    """A look at the head spares reading a large log whose lines start with a bracket."""
    return bool(_JSON_HEAD.match(head.removeprefix(_BOM)))


def _are_json_lines(data: Data, start: int, end: int) -> bool:
    if not _may_be_json(data[start : min(start + _HEAD_SIZE, end)]):
        return False
    return all(is_json(line) for line in data[start:end].splitlines() if line.strip())


def _is_document(data: Data) -> bool:
    """Whether the data is one JSON value over several lines."""
    first_line = data.find(b"\n")
    if first_line < 0 or not _may_be_json(data[:_HEAD_SIZE]):
        return False
    return not is_json(data[:first_line]) and is_json(data[:])


def _by_lines(data: Data, spans: Iterable[Span]) -> Iterator[tuple[int, int, list[Span]]]:
    """The spans in groups, each with the whole lines that it touches."""
    start, end = 0, -1
    group: list[Span] = []
    for span in spans:
        if span.start > end:
            if group:
                yield start, end, group
            start, group = data.rfind(b"\n", 0, span.start) + 1, []
        if span.end > end:
            newline = data.find(b"\n", span.end)
            end = newline if newline >= 0 else len(data)
        group.append(span)
    if group:
        yield start, end, group


def _on_boundaries(string: bytes, spans: list[Span]) -> list[Span]:
    """Widen spans to whole escapes and characters, since half of one is not JSON."""
    if string.isascii() and b"\\" not in string:
        return spans
    escapes = [escape.span() for escape in _ESCAPE.finditer(string)]

    def around(position: int) -> tuple[int, int]:
        index = bisect_left(escapes, (position, 0)) - 1
        return escapes[index] if index >= 0 and position < escapes[index][1] else (position, position)

    return merge(
        whole_characters(string, span.at(around(span.start)[0], around(span.end)[1])) for span in spans
    )
