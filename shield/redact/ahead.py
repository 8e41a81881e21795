"""Running the detector on the coming chunks of a stream, in threads. Hyperscan releases the interpreter."""

from __future__ import annotations

import os
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from shield.redact.redactor import Redactor
from shield.redact.spans import Span

_MAX_THREADS = 4
# Enough to keep the threads busy while the configured values' anchors are being compiled.
_MAX_WAITING = 20
# Each hit calls into Python. At the default interval it would wait 5 ms for a busy thread every time.
_SWITCH_INTERVAL = 0.0001

# Text that ends in a chunk, the size of that chunk, and what the detector finds in the text.
Ahead = tuple[bytes, int, list[Span]]


def detect_ahead(redactor: Redactor, before: bytes, chunks: Iterable[bytes], context: int) -> Iterator[Ahead]:
    """Each chunk, with a scan that starts at least `context` bytes before the line that it continues."""
    waiting: deque[tuple[bytes, int, Future[list[Span]]]] = deque()

    def oldest() -> Ahead:
        window, size, detected = waiting.popleft()
        return window, size, detected.result()

    interval = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_INTERVAL)
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS))
    try:
        for chunk in chunks:
            window = before + chunk
            waiting.append((window, len(chunk), pool.submit(redactor.detected, window)))
            line = window.rfind(b"\n")
            before = window[max(line - 2 * context, len(window) - 3 * redactor.overlap, 0) :]
            if len(waiting) > _MAX_WAITING:
                yield oldest()
        while waiting:
            yield oldest()
    finally:
        pool.shutdown(cancel_futures=True)
        sys.setswitchinterval(interval)
