"""Scanning text from Python."""

from __future__ import annotations

from dataclasses import dataclass

from shield.detect.detector import Detector
from shield.detect.windows import find_in_spans
from shield.policy.schema import Policy


@dataclass(frozen=True, slots=True)
class Detection:
    """A secret at `text[start:end]`, which starts on `line`, counted from 1. It does not hold the value."""

    rule: str
    level: str
    line: int
    start: int
    end: int


def scan_text(text: str | bytes, path: str = "", policy: Policy | None = None) -> list[Detection]:
    """The secrets in a text, at level "block" or "warn". A file's `path` is evidence; a policy adds rules."""
    data = text.encode("utf-8", "surrogatepass") if isinstance(text, str) else bytes(text)
    found = []
    line, position, characters = 1, 0, 0
    for match in find_in_spans(Detector(policy), data, path, [(0, len(data))]):
        start = max(match.start, position)
        line += data.count(b"\n", position, start)
        characters += _length(data[position:start], text)
        position = start
        size = _length(data[start : match.end], text)
        found.append(Detection(match.rule, match.level, line, characters, characters + size))
    return found


def _length(data: bytes, like: str | bytes) -> int:
    """In characters if the caller gave a string: every byte but UTF-8's continuation bytes starts one."""
    return len(data.translate(None, bytes(range(0x80, 0xC0))) if isinstance(like, str) else data)
