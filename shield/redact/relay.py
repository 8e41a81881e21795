"""Carrying bytes from one file descriptor to another through a stream redactor."""

from __future__ import annotations

import errno
import os
import select
import stat
import sys
import time
from collections.abc import Callable, Iterator

from shield.cores import usable_cores
from shield.errors import ShieldError
from shield.files import widen_pipe
from shield.redact.redactor import WINDOW, Redactor

# How long a writer is silent before its unfinished line counts as a prompt.
PAUSE = 0.01
# How long a writer that never pauses may keep its progress from being shown.
_LONGEST_BATCH = 0.1


class OutputError(ShieldError):
    """The output takes no more, as on a full disk."""


class Relay:
    """One direction of output."""

    def __init__(self, redactor: Redactor, source: int, sink: int) -> None:
        self.source = source
        self.sink = sink
        self._redactor = redactor
        self._stream = redactor.stream()
        self._paused = self._ended = False
        widen_pipe(source, WINDOW)  # the writer fills the next window while this one is scanned

    def run(self, check_head: Callable[[bytes], None] | None = None) -> None:
        """Carry everything. Input that comes faster than it is scanned is spread over the cores."""
        workers = None
        try:
            while not self._ended:
                chunk = self._gather()
                if check_head:
                    check_head(chunk)
                    check_head = None
                if len(chunk) < WINDOW or usable_cores() == 1:
                    write_all(self.sink, self._stream.feed(chunk))
                else:
                    from shield.redact.ahead import Workers

                    workers = workers or Workers(self._redactor)
                    for output in self._stream.feed_all(self._backlog(chunk), workers):
                        write_all(self.sink, output)
                if self._paused:
                    write_all(self.sink, self._stream.close() if self._ended else self._stream.flush())
        finally:
            if workers:
                workers.close()

    def step(self) -> bool:
        """Wait for input and pass on what has come. False at its end."""
        write_all(self.sink, self._stream.feed(self._gather()))
        if self._ended:
            write_all(self.sink, self._stream.close())
        elif self._paused:
            write_all(self.sink, self._stream.flush())
        return not self._ended

    def _backlog(self, first: bytes) -> Iterator[bytes]:
        yield first
        while not self._paused:
            yield self._gather()

    def _gather(self) -> bytes:
        """Read until the writer pauses or a window is full, since few large scans beat many small ones."""
        chunks, size, deadline = [], 0, 0.0
        self._paused = False
        while size < WINDOW and not self._paused:
            chunks.append(read_some(self.source, WINDOW - size))
            size += len(chunks[-1])
            deadline = deadline or time.monotonic() + _LONGEST_BATCH
            self._ended = not chunks[-1]
            overdue = size < WINDOW and time.monotonic() > deadline
            self._paused = self._ended or overdue or not self._has_more(size)
        return b"".join(chunks)

    def _has_more(self, size: int) -> bool:
        if sys.platform == "win32":  # it cannot wait on a pipe, so every short read counts as a pause
            return size == WINDOW
        return bool(select.select([self.source], [], [], PAUSE)[0])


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
        except BrokenPipeError:
            raise
        except OSError as error:
            raise OutputError(f"cannot write the output: {error.strerror}") from None


def _is_terminal_end(source: int) -> bool:
    """Linux reports a terminal whose other side has closed as an I/O error."""
    return stat.S_ISCHR(os.fstat(source).st_mode)
