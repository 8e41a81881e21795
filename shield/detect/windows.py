"""Cutting text into the pieces that the detector takes, and skipping what an older version already held."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from shield.detect.detector import Detector
    from shield.model import Match

    Span = tuple[int, int]

PIECE = 512 << 10
# The longest secret, and so how much text is read on each side of a cut.
REACH = 32 << 10
# The lines around a change that may inform its verdict.
_CONTEXT = 256
_STREAM_BUFFER = 4 << 20

# Coarse on purpose: scanning a few hundred bytes too many costs less than one more comparison.
_STEPS = (16384, 2048, 256)
_PROBE = 96

_BASE64 = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_BASE64_TO_MARK = bytes(byte in _BASE64 for byte in range(256))
_KEY_LINE = b"\1" * 60
# With its quotes and line break, but without its indentation.
_WIDEST_KEY_LINE = 96


def changed_spans(old: bytes, new: bytes) -> list[Span]:
    """Whole lines of `new` that include every line it adds to `old`.

    This is no minimal diff. It steps over equal stretches at memory speed and, after a difference,
    probes ahead for the next stretch that both have.
    """
    spans: list[Span] = []
    view, size, starts_with = memoryview(new), len(new), old.startswith
    at = shift = line_end = 0  # new[at] lines up with old[at + shift]
    while True:
        for step in _STEPS:
            while at + step < size and starts_with(view[at : at + step], at + shift):
                at += step
        if len(old) == size + shift and old.endswith(view[at:]):
            return spans
        gap, found = _STEPS[-1], -1
        while at + gap + _PROBE <= size:
            found = old.find(new[at + gap : at + gap + _PROBE], at + shift, at + shift + 512 + 8 * gap)
            if found >= 0:
                break
            gap *= 3
        end = at + gap if found >= 0 else size
        if end >= line_end:
            start = max(new.rfind(b"\n", line_end, at) + 1, line_end)
            if spans and start - line_end < 2 * _CONTEXT:
                start = spans.pop()[0]
            line_end = new.find(b"\n", end) + 1 or size
            spans.append((start, line_end))
        if line_end == size:
            return spans
        at, shift = end, found - end


def find_in_spans(detector: Detector, text: bytes, path: str, spans: Iterable[Span]) -> Iterator[Match]:
    """The matches that touch the spans, each once, in order."""
    seen: set[tuple[int, bytes]] = set()
    for span_start, span_end in spans:
        for start in range(span_start, span_end, PIECE):
            end = min(start + PIECE, span_end)
            left = _edge_before(text, start, REACH if start > span_start else _CONTEXT)
            right = _edge_after(text, end, REACH if end < span_end else _CONTEXT)
            matches = detector.find(text[left:right], path)
            if not matches:
                continue
            earlier, seen = seen, set()
            for match in matches:
                match.start += left
                match.end += left
                if match.start < end and match.end > start:
                    seen.add((match.start, match.value))
                    if (match.start, match.value) not in earlier:
                        yield match


def in_context(text: bytes, spans: Iterable[Span]) -> list[bytes]:
    """All that `find_in_spans` would read for each span."""
    return [
        text[_edge_before(text, start, _CONTEXT) : _edge_after(text, end, _CONTEXT)] for start, end in spans
    ]


def _edge_before(text: bytes, start: int, margin: int) -> int:
    """Where a piece's context begins: at a line start, and far enough back for a key of many lines."""
    if start <= margin:
        return 0
    if margin < REACH and _is_among_key_lines(text, start):
        return _edge_before(text, start, REACH)
    edge = start - margin
    return max(text.rfind(b"\n", max(edge - _CONTEXT, 0), edge) + 1, edge - _CONTEXT)


def _edge_after(text: bytes, end: int, margin: int) -> int:
    if end + margin >= len(text):
        return len(text)
    if margin < REACH and _is_among_key_lines(text, end):
        return _edge_after(text, end, REACH)
    edge = end + margin
    return text.find(b"\n", edge, edge + _CONTEXT) + 1 or edge + _CONTEXT


def _is_among_key_lines(text: bytes, at: int) -> bool:
    """Whether two lines of base64 follow each other nearby.

    A lockfile's digests lie further apart, and those on neighbouring lines are in lower-case hex.
    """
    near = text[max(at - _CONTEXT, 0) : at + _CONTEXT]
    marks = near.translate(_BASE64_TO_MARK)
    start = marks.find(_KEY_LINE)
    while start >= 0:
        previous, start = start, marks.find(_KEY_LINE, start + len(_KEY_LINE))
        if start < 0:
            break
        is_close = start - previous - near.count(b" ", previous, start) <= _WIDEST_KEY_LINE
        is_next_line = near.count(b"\n", previous, start) <= 1
        if is_close or (is_next_line and not near[start : start + len(_KEY_LINE)].islower()):
            return True
    return False


def stream_windows(chunks: Iterable[bytes]) -> Iterator[tuple[bytes, Span, int]]:
    """A stream as overlapping texts of bounded size: (text, its own span, the number of its first line)."""
    held: list[bytes] = []
    size = own_start = 0
    first_line = 1
    for chunk in chunks:
        held.append(chunk)
        size += len(chunk)
        if size >= _STREAM_BUFFER:
            text = b"".join(held)
            limit = size - REACH
            own_end = text.rfind(b"\n", size // 2, limit) + 1 or limit
            yield text, (own_start, own_end), first_line
            cut = own_end - REACH
            first_line += text.count(b"\n", 0, cut)
            held, size, own_start = [text[cut:]], size - cut, REACH
    yield b"".join(held), (own_start, size), first_line
