"""A running command on POSIX: its output, terminal, signals and exit status."""

from __future__ import annotations

import errno
import os
import select
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping

from shield.redact import terminal
from shield.redact.redactor import Redactor
from shield.redact.relay import Relay

_FORWARDED = {
    *(signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM),
    *(signal.SIGUSR1, signal.SIGUSR2, signal.SIGALRM, signal.SIGWINCH),
}
_FROM_KEYBOARD = (signal.SIGINT, signal.SIGQUIT)
# How long output may stay open after the command's end before it is taken for a background process's.
_LINGER = 0.2


class Session:
    """At a terminal the command gets one of its own, as under `script`; else only its output is piped."""

    def __init__(self, argv: list[str], redactor: Redactor, environ: Mapping[str, str]) -> None:
        interactive = os.isatty(1) and _same_file(0, 1) and terminal.in_foreground(0)
        # One channel for both streams where they end up together, which keeps their order.
        sinks = (1,) if _same_file(1, 2) else (1, 2)
        channels = {sink: _open_channel(sink, interactive and sink == 1) for sink in sinks}
        self._relays = [Relay(redactor, ours, sink) for sink, (ours, _) in channels.items()]
        self._keyboard = terminal.Keyboard(channels[1][0]) if interactive else None
        # Held from before the start, so that none is lost; a thread hands them on.
        held_before = signal.pthread_sigmask(signal.SIG_BLOCK, _FORWARDED)

        def prepare() -> None:
            if interactive:
                terminal.take_control()
            signal.pthread_sigmask(signal.SIG_SETMASK, held_before)

        def start(words: list[str]) -> subprocess.Popen[bytes]:
            return subprocess.Popen(
                words,
                env=environ,
                stdin=channels[1][1] if interactive else None,
                stdout=channels[1][1],
                stderr=channels[sinks[-1]][1],
                close_fds=False,  # such as make's job server, or a process substitution
                preexec_fn=prepare,
            )

        try:
            self._child = start(argv)
        except OSError as error:
            if error.errno != errno.ENOEXEC:
                raise
            self._child = start(["/bin/sh", "-c", 'exec "$@"', "sh", *argv])  # a script with no `#!` line
        self._theirs = [theirs for _, theirs in channels.values()]

    def finish(self) -> int:
        for descriptor in self._theirs:
            os.close(descriptor)
        ended, notify = os.pipe()
        _in_thread(self._forward_signals)
        _in_thread(lambda: self._close_at_exit(notify))
        try:
            if keyboard := self._keyboard:
                keyboard.take()
                _in_thread(lambda: keyboard.pass_keys(self._child.pid))
            while self._carry([ended], None):
                pass
            self._drain()
        except BaseException:
            self._child.terminate()
            raise
        finally:
            if self._keyboard:
                self._keyboard.give_back()
        if self._relays:
            self._carry_on_in_background()
        return self._child.wait()

    def _close_at_exit(self, descriptor: int) -> None:
        self._child.wait()
        os.close(descriptor)

    def _carry(self, stops: list[int], timeout: float | None) -> bool:
        """Pass on what output there is. False if there was none in time, or one of `stops` is readable."""
        ready = select.select([*stops, *(relay.source for relay in self._relays)], [], [], timeout)[0]
        for relay in [relay for relay in self._relays if relay.source in ready]:
            try:
                going = relay.step()
            except BrokenPipeError:
                going = False  # closing our end passes the broken pipe on to the command
            if not going:
                self._relays.remove(relay)
                if not (self._keyboard and relay.source == self._keyboard.pseudo):
                    os.close(relay.source)
        return bool(ready) and set(stops).isdisjoint(ready)

    def _drain(self) -> None:
        # Two steps empty the fullest pipe, however slowly the reader takes them.
        for _ in range(2):
            self._carry([], 0)
        deadline = time.monotonic() + _LINGER
        while self._relays and (left := deadline - time.monotonic()) > 0:
            self._carry([], left)

    def _carry_on_in_background(self) -> None:
        """The command left a process behind that may still write. Return at once, as a shell would."""
        if os.fork():
            return
        try:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _FORWARDED)
            for descriptor in {0, 1, 2} - {relay.sink for relay in self._relays}:
                os.close(descriptor)
            while self._relays:
                self._carry([], None)
        finally:
            os._exit(0)

    def _forward_signals(self) -> None:
        while True:
            number, from_terminal = _next_signal()
            if number == signal.SIGWINCH:
                self._resize()
            # Without a terminal of its own, the command has had the terminal's signal already.
            if self._keyboard or not from_terminal:
                self._child.send_signal(number)

    def _resize(self) -> None:
        for relay in list(self._relays):
            try:
                terminal.copy_size(relay.sink, relay.source)
            except OSError:
                continue  # a pipe, or closed meanwhile


def _next_signal() -> tuple[int, bool]:
    """The next held signal, and whether it came from a key such as Ctrl-C."""
    if sys.platform == "darwin":
        number = signal.sigwait(_FORWARDED)
        return number, number in _FROM_KEYBOARD and any(map(terminal.in_foreground, (0, 1, 2)))
    info = signal.sigwaitinfo(_FORWARDED)
    return info.si_signo, info.si_signo in _FROM_KEYBOARD and info.si_code > 0  # sent by the kernel


def _open_channel(sink: int, interactive: bool) -> tuple[int, int]:
    return terminal.open_like(sink, processes_output=interactive) if os.isatty(sink) else os.pipe()


def _same_file(first: int, second: int) -> bool:
    try:
        return os.path.sameopenfile(first, second)
    except OSError:
        return False


def _in_thread(work: Callable[[], object]) -> None:
    threading.Thread(target=work, daemon=True).start()
