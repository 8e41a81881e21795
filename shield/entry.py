"""The entry point of hooks and of the command line, and the one error boundary."""

from __future__ import annotations

import os
import sys

from shield.errors import FAILED, INTERRUPTED, explain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def _run(args: list[str]) -> int:
    if work := _lean_command(args):
        return work()
    from shield.cli.main import run

    return run(args)


def _lean_command(args: list[str]) -> Callable[[], int] | None:
    """The work of a command line that can do without click, whose import takes longer than a small scan."""
    name, *words = args or [""]
    if name == "scan":
        from shield.guard.scan import plain_command

        return plain_command(words)
    if name in ("redact", "run"):
        from shield.redact import commands

        return commands.plain_command(args)
    if not words or {"-h", "--help"} & set(words):
        return None
    if name == "gate":
        from shield.gate import hook

        return lambda: hook.main(words)
    if name == "hook":
        from shield.guard import hooks

        return lambda: hooks.main(words)
    return None


def _guarded(args: list[str]) -> int:
    """Run a command so that any failure is a message and exit 2: never a traceback, never a pass."""
    _replace_closed_streams()
    try:
        code = _run(args)
        sys.stdout.flush()
        return code
    except KeyboardInterrupt:
        code, message = INTERRUPTED, "interrupted"
    except Exception as error:
        code, message = FAILED, "" if isinstance(error, BrokenPipeError) else f"error: {explain(error)}"
    from shield.terminal import complain

    try:
        if message:
            complain(message)
        sys.stdout.flush()
    except OSError:
        os._exit(code)  # a stream is closed or full, and Python's own last flush would change the exit code
    return code


def _replace_closed_streams() -> None:
    """Else the next file to be opened would take a closed stream's number, and get its output."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            stream = open(os.devnull, mode)  # noqa: SIM115 (open until exit)
            os.set_inheritable(stream.fileno(), True)
            setattr(sys, name, stream)


def main(args: list[str]) -> None:
    code = _guarded(args)
    sys.stderr.flush()
    os._exit(code)  # tearing the interpreter down would take a tenth of the hook's time
