"""Running a command with both of its output streams redacted."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping

from shield.redact.redactor import Redactor
from shield.redact.relay import OutputError, Relay
from shield.terminal import complain, printable

# What shells answer.
CANNOT_RUN, NOT_FOUND = 126, 127


def inherited_environment() -> dict[str, str]:
    """The environment as it was given to this process. In the C locale, Python has set LC_CTYPE since."""
    environ = dict(os.environ)
    if sys.flags.utf8_mode and "LC_CTYPE" in environ:
        try:
            with open("/proc/self/environ", "rb") as file:
                given = dict(entry.partition("=")[::2] for entry in os.fsdecode(file.read()).split("\0"))
        except OSError:
            return environ
        del environ["LC_CTYPE"]
        if "LC_CTYPE" in given:
            environ["LC_CTYPE"] = given["LC_CTYPE"]
    return environ


def run_redacted(argv: list[str], redactor: Redactor, environ: Mapping[str, str]) -> int:
    """The command's exit code, or minus the number of the signal that ended it."""
    try:
        if sys.platform == "win32":
            return _run_with_pipes(argv, redactor, environ)
        from shield.redact.session import Session

        session = Session(argv, redactor, environ)
    except OSError as error:
        missing = isinstance(error, FileNotFoundError)
        reason = "command not found" if missing else error.strerror
        complain(printable(redactor.text(f"error: {argv[0]}: {reason}")))
        return NOT_FOUND if missing else CANNOT_RUN
    return session.finish()


def end_like(status: int) -> int:
    """The exit code to give. If a signal ended the command, the same signal ends this process."""
    if status >= 0 or sys.platform == "win32":
        return status
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would hold the configured values
    if -status != signal.SIGKILL:
        signal.signal(-status, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {-status})
    signal.raise_signal(-status)
    return 128 - status


def _run_with_pipes(argv: list[str], redactor: Redactor, environ: Mapping[str, str]) -> int:
    """Where there are no pseudo-terminals, and pipes can only be waited on by threads."""
    import shutil

    program = shutil.which(argv[0]) or argv[0]  # finds npm.cmd for npm
    child = subprocess.Popen(
        [program, *argv[1:]], env=environ, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the console sends Ctrl-C to the command too

    def carry(sink: int) -> None:
        pipe = child.stdout if sink == 1 else child.stderr
        assert pipe
        with pipe:
            try:
                Relay(redactor, pipe.fileno(), sink).run()
            except (OSError, OutputError):
                return  # the reader is gone; closing the pipe tells the command

    threads = [threading.Thread(target=carry, args=(sink,)) for sink in (1, 2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return child.wait()
