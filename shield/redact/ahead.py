"""Running the detector on the coming windows of a stream, in forked workers.

Threads would not do: the judge's share is Python, and holds the interpreter.
"""

from __future__ import annotations

import marshal
import mmap
import os
from collections import deque

from shield.cores import usable_cores
from shield.redact.redactor import WINDOW, Redactor
from shield.redact.spans import Span

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import BinaryIO

    # Text that ends in a chunk, the size of that chunk, and what the detector finds in the text.
    Ahead = tuple[bytes, int, list[Span]]

_MAX_WORKERS = 3
_MAX_WAITING = 12
_NUMBER = 8


class Workers:
    """For one stream, in a process without other threads. They start with the first window."""

    def __init__(self, redactor: Redactor) -> None:
        self._redactor = redactor
        self._longest_lead = 3 * redactor.overlap
        self._slot_size = self._longest_lead + WINDOW
        self._slots = mmap.mmap(-1, _MAX_WAITING * self._slot_size)
        self._workers: list[_Worker] = []
        redactor.configured.prepare()  # once, rather than in each worker

    def detect(self, before: bytes, chunks: Iterable[bytes], context: int) -> Iterator[Ahead]:
        """Each chunk, with a scan that starts at least `context` bytes before the line that it continues."""
        while len(self._workers) < min(usable_cores(), _MAX_WORKERS):
            self._workers.append(_Worker(self._redactor, self._slots, self._workers))
        waiting: deque[tuple[bytes, int, _Worker]] = deque()

        def oldest() -> Ahead:
            window, size, worker = waiting.popleft()
            spans = worker.answer()
            # Without its worker, the scan happens here, and so does any failure.
            return window, size, self._redactor.detected(window) if spans is None else spans

        for number, chunk in enumerate(chunks):
            window = before[-self._longest_lead :] + chunk
            start = number % _MAX_WAITING * self._slot_size
            self._slots[start : start + len(window)] = window
            worker = self._workers[number % len(self._workers)]
            worker.ask(start, start + len(window))
            waiting.append((window, len(chunk), worker))
            before = window[max(window.rfind(b"\n") - 2 * context, len(window) - self._longest_lead, 0) :]
            if len(waiting) == _MAX_WAITING:
                yield oldest()
        while waiting:
            yield oldest()

    def close(self) -> None:
        for worker in self._workers:
            worker.hang_up()
        for worker in self._workers:
            os.waitpid(worker.pid, 0)
        self._slots.close()


class _Worker:
    """It ends when its questions do, and so when its parent dies."""

    def __init__(self, redactor: Redactor, slots: mmap.mmap, others: list[_Worker]) -> None:
        (questions, self._questions), (answers, answers_in) = os.pipe(), os.pipe()
        self._answers = open(answers, "rb")  # noqa: SIM115 (closed by hang_up)
        self.pid = os.fork()
        if not self.pid:
            try:
                for worker in (*others, self):
                    worker.hang_up()
                with open(questions, "rb") as source, open(answers_in, "wb") as sink:
                    _serve(redactor, slots, source, sink)
            finally:
                os._exit(0)
        os.close(questions)
        os.close(answers_in)

    def ask(self, start: int, end: int) -> None:
        try:
            os.write(self._questions, start.to_bytes(_NUMBER) + end.to_bytes(_NUMBER))
        except BrokenPipeError:
            pass  # it has died, and so gives no answer

    def answer(self) -> list[Span] | None:
        try:
            size = int.from_bytes(self._answers.read(_NUMBER))
            return [Span(*fields) for fields in marshal.loads(self._answers.read(size))]
        except (EOFError, ValueError):
            return None

    def hang_up(self) -> None:
        os.close(self._questions)
        self._answers.close()


def _serve(redactor: Redactor, slots: mmap.mmap, questions: BinaryIO, answers: BinaryIO) -> None:
    while question := questions.read(2 * _NUMBER):
        window = slots[int.from_bytes(question[:_NUMBER]) : int.from_bytes(question[_NUMBER:])]
        spans = redactor.detected(window)
        answer = marshal.dumps([[getattr(span, name) for name in Span.__slots__] for span in spans])
        answers.write(len(answer).to_bytes(_NUMBER) + answer)
        answers.flush()
