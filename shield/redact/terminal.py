"""Pseudo-terminals, so that a command whose output is redacted still sees a terminal. POSIX only."""

from __future__ import annotations

import fcntl
import os
import signal
import termios
import tty

from shield.redact.relay import OutputError, read_some, write_all

_OUTPUT_FLAGS, _LOCAL_FLAGS, _SPECIAL_KEYS = 1, 3, 6


def open_like(terminal: int, processes_output: bool) -> tuple[int, int]:
    """A pseudo-terminal with a real one's settings and size: our end, and the command's."""
    ours, theirs = os.openpty()
    settings = termios.tcgetattr(terminal)
    if not processes_output:  # the real terminal will turn LF into CRLF, which must happen only once
        settings[_OUTPUT_FLAGS] &= ~termios.OPOST
    termios.tcsetattr(theirs, termios.TCSANOW, settings)
    copy_size(terminal, ours)
    return ours, theirs


def copy_size(terminal: int, pseudo: int) -> None:
    fcntl.ioctl(pseudo, termios.TIOCSWINSZ, fcntl.ioctl(terminal, termios.TIOCGWINSZ, bytes(8)))


def in_foreground(terminal: int) -> bool:
    try:
        return os.tcgetpgrp(terminal) == os.getpgrp()
    except OSError:
        return False


def take_control() -> None:
    """In the command's process: make standard input the terminal that /dev/tty and Ctrl-C refer to."""
    os.setsid()
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)


class Keyboard:
    """Passes every key on standard input to a pseudo-terminal, which does the echoing and editing."""

    def __init__(self, pseudo: int) -> None:
        self.pseudo = pseudo
        self._settings = termios.tcgetattr(0)
        self._raw = False

    def take(self) -> None:
        if in_foreground(0):
            tty.setraw(0, termios.TCSADRAIN)
            self._raw = True

    def give_back(self) -> None:
        if self._raw:
            self._raw = False
            try:
                termios.tcsetattr(0, termios.TCSADRAIN, self._settings)
            except termios.error:
                pass  # the terminal has hung up

    def pass_keys(self, command: int) -> None:
        """Runs in a thread of its own, so that a command that reads nothing cannot hold up its output."""
        try:
            while keys := read_some(0, 4096):
                suspends = self._suspends(keys, command)
                write_all(self.pseudo, keys)
                if suspends:
                    self.suspend(command)
        except (OSError, OutputError, termios.error):
            return  # one of the two terminals has closed

    def _suspends(self, keys: bytes, command: int) -> bool:
        settings = termios.tcgetattr(self.pseudo)
        key = settings[_SPECIAL_KEYS][termios.VSUSP]
        typed = bool(settings[_LOCAL_FLAGS] & termios.ISIG) and key != b"\0" and key in keys
        return typed and os.tcgetpgrp(self.pseudo) == command  # a shell inside handles its own jobs

    def suspend(self, command: int) -> None:
        """Ctrl-Z. The system does not stop the first process of a session, so stop it and then ourselves."""
        os.killpg(command, signal.SIGSTOP)
        self.give_back()
        signal.raise_signal(signal.SIGTSTP)
        self.take()
        copy_size(0, self.pseudo)
        os.killpg(command, signal.SIGCONT)
