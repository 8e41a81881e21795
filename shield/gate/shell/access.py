"""Recording that a command reads, writes or sends something."""

from __future__ import annotations

import os

from shield.gate import marks
from shield.gate.call import UNKNOWN
from shield.gate.effects import REMOVE, Read, Write
from shield.gate.refusals import secret_shown
from shield.gate.shell.stream import Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.shell.state import Shell

STANDARD_OUTPUT = ("-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")
_STANDARD_INPUT = ("-", "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0")
_DISCARDS = ("/dev/null", "/dev/zero", "NUL")
_DISPLAYS = ("/dev/stderr", "/dev/tty", "/dev/fd/", "/proc/self/fd/")


def risk_of(word: str, risk: str) -> str:
    """The grade of using a path: unknown, if the path is."""
    return risk if marks.is_known(word) else UNKNOWN


def read(shell: Shell, word: str, stdin: Stream) -> Stream:
    """The contents of the file that a word names."""
    if word in _STANDARD_INPUT:
        return stdin
    if word in shell.line.pipes:
        return shell.line.pipes[word]
    show(Stream(word))  # the error for a missing file quotes its name
    path = shell.path(word)
    reads = [Read(shell.path(alternative)) for alternative in word.split(marks.FIELD)]
    shell.effects.reads += reads
    written = "".join(write.text for write in shell.line.written.get(os.path.normpath(path), ()))
    return Stream(marks.obscured(written), reads, lambda: shell.line.text_of(path))


def write(shell: Shell, word: str, kind: int, stream: Stream | None = None, source: str = "") -> bool:
    """Record a write. False if the target is no file, but a terminal or the like."""
    stream = stream or Stream()
    if not word or (kind != REMOVE and (word in STANDARD_OUTPUT or word in _DISCARDS)):
        return False
    if kind != REMOVE and word.startswith(_DISPLAYS):
        show(stream)
        return False
    stream.release()
    change = Write(shell.path(word), kind, stream.text(), source, stream.hints)
    change.is_sure = shell.is_sure
    shell.line.record(change)
    return True


def send(shell: Shell, stream: Stream) -> None:
    """Record that a stream goes to the network."""
    if names := marks.secrets_in(stream.sketch):
        raise secret_shown(names[0], "send")
    shell.effects.sends += [stream.sketch if stream.reads else stream.text(), *stream.hints]
    for source in stream.reads:
        source.sent = True


def show(stream: Stream) -> None:
    """Note that a stream reaches the agent."""
    stream.release()
    if names := marks.secrets_in(stream.sketch):
        raise secret_shown(names[0])
