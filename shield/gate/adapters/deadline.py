"""Waiting only so long. Most runtimes let a call through when its hook hangs or dies."""

from __future__ import annotations

import marshal
import os
import select
import sys
import time

from shield.errors import ShieldError, explain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn, TypeVar

    Result = TypeVar("Result")

_CHUNK = 1 << 16
_SIGKILL = 9  # the signal module is slow to import


def read_input(seconds: float, limit: int) -> bytes:
    """Standard input to its end, or to just past the limit."""
    try:
        if sys.platform == "win32":
            return _in_thread(lambda: sys.stdin.buffer.read(limit + 1), seconds)
        return _read(0, seconds, limit)
    except TimeoutError:
        raise ShieldError(f"the hook's input did not end within {seconds:g} s") from None


def within(seconds: float, work: Callable[[], Result]) -> Result:
    """The result of `work`, which `marshal` must be able to carry. Every failure is a ShieldError."""
    try:
        return (_in_thread if sys.platform == "win32" else _in_child)(work, seconds)
    except TimeoutError:
        raise ShieldError(f"the check did not finish within its deadline of {seconds:g} s") from None


def _read(descriptor: int, seconds: float, limit: int = sys.maxsize) -> bytes:
    end = time.monotonic() + seconds
    data = bytearray()
    while len(data) <= limit:
        left = end - time.monotonic()
        if left <= 0 or not select.select([descriptor], [], [], left)[0]:
            raise TimeoutError
        if not (chunk := os.read(descriptor, _CHUNK)):
            break
        data += chunk
    return bytes(data)


def _attempt(work: Callable[[], Result]) -> tuple[Result] | str:
    """The result in a tuple, or the cause of the failure."""
    try:
        return (work(),)
    except BaseException as error:
        return explain(error)


def _unwrap(outcome: tuple[Result] | str) -> Result:
    if isinstance(outcome, str):
        raise ShieldError(outcome)
    return outcome[0]


def _in_child(work: Callable[[], Result], seconds: float) -> Result:
    """A process, because no signal handler or thread runs while native code holds the interpreter."""
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        _serve(work, writer, seconds)
    os.close(writer)
    try:
        outcome: tuple[Result] | str = marshal.loads(_read(reader, seconds))
    except TimeoutError:
        try:
            os.killpg(child, _SIGKILL)  # the group holds any git that it started
        except OSError:
            os.kill(child, _SIGKILL)
        raise
    except (EOFError, ValueError):
        outcome = "the check crashed"
    finally:
        os.close(reader)
    return _unwrap(outcome)


def _serve(work: Callable[[], object], writer: int, seconds: float) -> NoReturn:
    try:
        import _signal  # type: ignore[import-not-found]

        os.setpgid(0, 0)
        _signal.alarm(int(seconds) + 2)  # ends this process even if its parent is killed first
        os.dup2(2, 1)  # standard output belongs to the reply
        outcome = marshal.dumps(_attempt(work))  # type: ignore[arg-type]
        sys.stderr.flush()
        with open(writer, "wb") as pipe:
            pipe.write(outcome)
    finally:
        os._exit(0)


def _in_thread(work: Callable[[], Result], seconds: float) -> Result:
    """For Windows, which has no fork."""
    import threading

    outcomes = []
    thread = threading.Thread(target=lambda: outcomes.append(_attempt(work)), daemon=True)
    thread.start()
    thread.join(seconds)
    if not outcomes:
        raise TimeoutError
    return _unwrap(outcomes[0])
