"""The lean entry point that hooks call, and the one error boundary."""

from __future__ import annotations

import os
import sys

from shield.errors import FAILED, INTERRUPTED, explain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def is_lean(args: list[str]) -> bool:
    """Whether a command line can do without click, whose import takes longer than a small scan."""
    if args[:1] == ["scan"]:
        from shield.guard.scan import plain_request

        return plain_request(args[1:]) is not None
    return len(args) > 1 and args[0] in ("gate", "hook") and not {"-h", "--help"} & set(args)


def run_lean(args: list[str]) -> int:
    if args[0] == "gate":
        from shield.gate import hook

        return hook.main(args[1:])
    if args[0] == "scan":
        from shield.guard.scan import plain_request, scan

        return scan(*plain_request(args[1:]) or ())
    from shield.guard import hooks

    return hooks.main(args[1:])


def guarded(run: Callable[[list[str]], int], args: list[str]) -> int:
    """Run a command so that any failure is a message and exit 2: never a traceback, never a pass."""
    _replace_closed_streams()
    try:
        code = run(args)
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
    code = guarded(run_lean, args)
    sys.stderr.flush()
    os._exit(code)  # tearing the interpreter down would take a tenth of the hook's time
