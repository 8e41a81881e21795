"""Carrying bytes from one file descriptor to another through a stream redactor."""

from __future__ import annotations

import errno
import os
import select
import stat
import sys
import time

from shield.redact.redactor import WINDOW, Redactor

# How long a writer is silent before its unfinished line counts as a prompt.
PAUSE = 0.01
# How long a writer that never pauses may keep its progress from being shown.
_LONGEST_BATCH = 0.1


class Relay:
    """One direction of output."""

    def __init__(self, redactor: Redactor, source: int, sink: int) -> None:
        self.source = source
        self.sink = sink
        self._stream = redactor.stream()
        _widen_pipe(source)

    def run(self) -> None:
        while self.step():
            pass

    def step(self) -> bool:
        """Wait for input and pass on what has come. False at its end."""
        chunk, ended = self._gather()
        write_all(self.sink, self._stream.feed(chunk))
        if ended:
            write_all(self.sink, self._stream.close())
        elif len(chunk) < WINDOW:
            write_all(self.sink, self._stream.flush())
        return not ended

    def _gather(self) -> tuple[bytes, bool]:
        """Read until the writer pauses or a window is full, since few large scans beat many small ones."""
        chunks, size, deadline = [], 0, 0.0
        while chunk := read_some(self.source, WINDOW - size):
            chunks.append(chunk)
            size += len(chunk)
            deadline = deadline or time.monotonic() + _LONGEST_BATCH
            if size == WINDOW or time.monotonic() > deadline or not _readable(self.source, PAUSE):
                return b"".join(chunks), False
        return b"".join(chunks), True


def read_some(source: int, size: int) -> bytes:
    while True:
        try:
            return os.read(source, size)
        except BlockingIOError:  # another process shares the descriptor and made it non-blocking
            select.select([source], [], [])
        except OSError as error:
            if error.errno == errno.EIO and _is_terminal_end(source):
                return b""
            raise


def write_all(sink: int, data: bytes) -> None:
    view = memoryview(data)
    while view:
        try:
            view = view[os.write(sink, view) :]
        except BlockingIOError:
            select.select([], [sink], [])


def _is_terminal_end(source: int) -> bool:
    """Linux reports a terminal whose other side has closed as an I/O error."""
    return stat.S_ISCHR(os.fstat(source).st_mode)


def _readable(source: int, timeout: float) -> bool:
    # Windows cannot wait on a pipe, so there every short read counts as a pause.
    return sys.platform != "win32" and bool(select.select([source], [], [], timeout)[0])


def _widen_pipe(source: int) -> None:
    """Let the writer fill the next window while this one is scanned."""
    if sys.platform == "linux":
        import fcntl

        try:
            fcntl.fcntl(source, fcntl.F_SETPIPE_SZ, WINDOW)
        except OSError:
            pass  # not a pipe, or over the user's quota
