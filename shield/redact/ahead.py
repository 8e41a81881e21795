"""Running the detector on the coming chunks of a stream, in threads. Hyperscan releases the interpreter."""

from __future__ import annotations

import os
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from shield.redact.redactor import Redactor
from shield.redact.spans import Span, within

_MAX_THREADS = 4
# Enough to keep the threads busy while the configured values' anchors are being compiled.
_MAX_WAITING = 20
# Each hit calls into Python. At the default interval it would wait 5 ms for a busy thread every time.
_SWITCH_INTERVAL = 0.0001


class Ahead:
    """The detector's work on a chunk and the text before it."""

    def __init__(self, redactor: Redactor, window: bytes, detected: Future[list[Span]]) -> None:
        self._redactor = redactor
        self.window = window
        self._detected = detected

    def spans(self, text: bytes) -> list[Span]:
        """The spans of a text that ends as the window does."""
        if len(text) > len(self.window):  # more was held back than foreseen
            return self._redactor.spans(text)
        detected = within(self._detected.result(), len(self.window) - len(text), len(self.window))
        return self._redactor.window_spans(text, detected)


def detect_ahead(
    redactor: Redactor, before: bytes, chunks: Iterable[bytes], context: int
) -> Iterator[tuple[bytes, Ahead]]:
    """Each chunk, with a scan that starts at least `context` bytes before the line that it continues."""
    waiting: deque[tuple[int, Ahead]] = deque()

    def oldest() -> tuple[bytes, Ahead]:
        lead, ahead = waiting.popleft()
        return ahead.window[lead:], ahead

    interval = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_INTERVAL)
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS))
    try:
        for chunk in chunks:
            window = before + chunk
            waiting.append((len(before), Ahead(redactor, window, pool.submit(redactor.detected, window))))
            line = window.rfind(b"\n")
            before = window[max(line - 2 * context, len(window) - 3 * redactor.overlap, 0) :]
            if len(waiting) > _MAX_WAITING:
                yield oldest()
        while waiting:
            yield oldest()
    finally:
        pool.shutdown(cancel_futures=True)
        sys.setswitchinterval(interval)
