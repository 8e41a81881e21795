"""The edits that redact a text file. In JSON only the insides of values change."""

from __future__ import annotations

import json
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from operator import attrgetter

from shield.redact.fields import maskable, masked_key
from shield.redact.redactor import Redactor
from shield.redact.spans import Data, Span, merge, whole_characters, within

Edit = tuple[int, int, bytes]

_BOM = b"\xef\xbb\xbf"
_DOCUMENT_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*[\[{\"]")
_HEAD_SIZE = 4096
_JSON_HEAD = re.compile(rb'(?:[][{},\s\d.eE+-]|true|false|null)*+(?:"|\w{0,4}\Z)')
_TOKEN = re.compile(rb'"(?P<string>(?:[^"\\]++|\\.)*+)"(?P<colon>\s*:)?|(?P<number>-?\d[\d.eE+-]*)|\}')
_ESCAPE = re.compile(rb"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\.")


class TextEditor:
    """`masked` counts the secrets by name."""

    def __init__(self, redactor: Redactor, masked: Counter[str]) -> None:
        self._redactor = redactor
        self._masked = masked
        self._renamed: dict[bytes, bytes] = {}

    def edits(self, data: Data, spans: list[Span]) -> list[Edit]:
        """For one JSON document, or else line by line, as JSON Lines or as plain text."""
        if not spans:
            return []
        if _is_document(data):
            return list(self._json_edits(data[:], 0, spans))
        edits: list[Edit] = []
        for start, end, group in _by_lines(data, spans):
            lines = data[start:end]
            if all(is_json(line) for line in lines.splitlines() if line.strip()):
                edits += self._json_edits(lines, start, within(group, start, end))
            else:
                edits += (self._edit(span, 0) for span in group)
        return edits

    def _json_edits(self, text: bytes, base: int, spans: list[Span]) -> Iterator[Edit]:
        key = b""
        for token in _TOKEN.finditer(text):
            kind = token.lastgroup
            if kind is None:
                key = b""
                continue
            start, end = token.span("number" if kind == "number" else "string")
            if start >= spans[-1].end:
                return
            if kind == "colon":
                key = token["string"]
            first = bisect_right(spans, start, key=attrgetter("end"))
            last = bisect_left(spans, end, first, key=attrgetter("start"))
            if not (inside := within(spans[first:last], start, end)):
                continue
            if kind == "string":
                value = token["string"]
                for span in _on_boundaries(
                    value, maskable(self._redactor, key.decode("latin-1"), value, inside)
                ):
                    yield self._edit(span, base + start)
            elif kind == "colon":
                if (masked := masked_key(self._redactor, key, self._renamed)) != key:
                    self._masked[inside[0].name] += 1
                    yield base + start, base + end, masked
            elif inside[0].end - inside[0].start == end - start:  # digits inside a longer number are chance
                yield base + start, base + end, b'"%s"' % self._edit(inside[0], 0)[2]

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


def _is_document(data: Data) -> bool:
    """Whether the data is one JSON value over several lines."""
    first_line = data.find(b"\n")
    # A look at the head spares parsing a large log whose lines start with a bracket.
    if first_line < 0 or not _JSON_HEAD.match(data[:_HEAD_SIZE].removeprefix(_BOM)):
        return False
    return not is_json(data[:first_line]) and is_json(data[:])


def _by_lines(data: Data, spans: list[Span]) -> Iterator[tuple[int, int, list[Span]]]:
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
    yield start, end, group


def _on_boundaries(string: bytes, spans: list[Span]) -> list[Span]:
    """Widen spans to whole escapes and characters, since half of one is not JSON."""
    escapes = [escape.span() for escape in _ESCAPE.finditer(string)]

    def around(position: int) -> tuple[int, int]:
        index = bisect_left(escapes, (position, 0)) - 1
        return escapes[index] if index >= 0 and position < escapes[index][1] else (position, position)

    return merge(
        whole_characters(string, span.at(around(span.start)[0], around(span.end)[1])) for span in spans
    )
