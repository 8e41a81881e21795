"""Redacting bytes that arrive in pieces."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from shield.redact.dumps import unfinished_rows
from shield.redact.pending import unfinished_lines, unfinished_word
from shield.redact.redactor import WINDOW, Redactor
from shield.redact.spans import Span, mask, within
from shield.redact.wide import final_width

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.redact.ahead import Workers

# How much of what was already given out the detector sees again, since names before a value are evidence.
_CONTEXT = 4 << 10


class Stream:
    """Gives out each byte once no later byte could make it part of a secret. One thread at a time.

    `feed` gives whole lines, `flush` also what is safe of an unfinished one, and `close` the rest.
    """

    def __init__(self, redactor: Redactor) -> None:
        self._redactor = redactor
        self._context = b""
        self._held = bytearray()
        self._inside_secret = False

    def feed(self, chunk: bytes) -> bytes:
        self._held += chunk
        if b"\n" not in chunk and b"\r" not in chunk and len(self._held) < WINDOW:
            return b""
        text = self._context + self._held
        return self._release(text, self._settled(text, whole_lines=True))

    def feed_all(self, chunks: Iterable[bytes], workers: Workers) -> Iterator[bytes]:
        """Feed chunks of up to a window each, with the detector working ahead on other cores."""
        for text, size, detected in workers.detect(self._context + self._held, chunks, _CONTEXT):
            start = len(text) - size - len(self._held)
            if start < min(len(self._context), _CONTEXT):  # more was held back than foreseen
                yield self.feed(text[len(text) - size :])
            else:
                self._context = text[:start]
                yield self._release(text, self._settled(text, whole_lines=True), detected=detected)

    def flush(self) -> bytes:
        """Call when the writer pauses, to show its prompt or progress line."""
        if not self._held:
            return b""
        text = self._context + self._held
        return self._release(text, self._settled(text, whole_lines=False))

    def close(self) -> bytes:
        text = self._context + self._held
        return self._release(text, len(text), final=True)

    def _settled(self, text: bytes, whole_lines: bool) -> int:
        """How much of the text is outside any secret that is still being written."""
        end = min(
            self._settled_narrow(text, whole_lines),
            unfinished_rows(text, _line_start(text), self._redactor.overlap, self._settled_narrow),
        )
        if width := final_width(text):
            narrow = text[-self._redactor.overlap * width :].replace(b"\0", b"")
            held = len(narrow) - self._settled_narrow(narrow, whole_lines)
            end = min(end, len(text) - held * width)
        return end

    def _settled_narrow(self, text: bytes, whole_lines: bool = False) -> int:
        redactor, line = self._redactor, _line_start(text)
        ends = [line if whole_lines else len(text)]
        if redactor.configured.longest:
            ends.append(redactor.configured.unfinished(text, ends[0]))
        if redactor.detects:
            ends.append(unfinished_lines(text, line, redactor.overlap))
            if not whole_lines:
                ends.append(line + unfinished_word(text[line:]))
        return max(min(ends), 0)

    def _release(
        self, text: bytes, end: int, final: bool = False, detected: list[Span] | None = None
    ) -> bytes:
        start = len(self._context)
        # An endless line is given out as it goes, keeping enough back to see a secret whole.
        overdue = len(text) - self._redactor.overlap if len(text) - max(end, start) >= WINDOW else 0
        end = max(end, overdue)
        if end <= start:
            return self._hold(text)
        spans = (
            self._redactor.spans(text) if detected is None else self._redactor.window_spans(text, detected)
        )
        end = end if final else _outside(spans, end, len(text))
        endless_secret = end < overdue - self._redactor.overlap
        end = overdue if endless_secret else end
        if end <= start:
            return self._hold(text)
        if self._inside_secret:  # its marker is already out
            start = next((min(span.end, end) for span in spans if span.start <= start < span.end), start)
        self._inside_secret = endless_secret
        self._context = _context_of(text, end, self._redactor.overlap if overdue else _CONTEXT)
        self._held = bytearray(text[end:])
        return mask(memoryview(text)[start:end], within(spans, start, end))

    def _hold(self, text: bytes) -> bytes:
        self._held = bytearray(text[len(self._context) :])
        return b""


def _line_start(text: bytes) -> int:
    newline = text.rfind(b"\n") + 1
    return max(newline, text.rfind(b"\r", newline) + 1)


def _outside(spans: list[Span], end: int, size: int) -> int:
    """Move a cut back out of any secret, and before one that reaches the text's end and may grow."""
    for span in reversed(spans):
        if span.start < end and (span.end > end or span.end + span.width > size):
            return span.start
        if span.end <= end:
            break
    return end


def _context_of(text: bytes, end: int, size: int) -> bytes:
    start = max(end - size, 0)
    line = text.find(b"\n", start, end - size // 2) + 1 if start else 0
    return text[line or start : end]
