"""What `shield redact` and `shield run` do as filters. Everyday command lines get here without click."""

from __future__ import annotations

import contextlib
import os
import stat

from shield.detect.unpack import archive_format
from shield.errors import CLEAN, FAILED, ShieldError, explain
from shield.git.repository import find_root
from shield.policy.load import load_policy
from shield.redact.redactor import Redactor
from shield.redact.relay import OutputError, Relay
from shield.terminal import complain, printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

_OUTPUT = 1


def plain_command(args: list[str]) -> Callable[[], int] | None:
    """The work of an everyday `redact` or `run` command line. None for any other, and for a wrong one."""
    named: dict[str, list[str]] = {"--env": [], "--env-file": []}
    name, *words = args
    while len(words) > 1 and words[0] in named:
        named[words[0]].append(words[1])
        del words[:2]

    def redactor() -> Redactor:
        return make_redactor(named["--env"], named["--env-file"])

    if name == "redact" and not any(word.startswith("-") for word in words):
        return lambda: filter_files(redactor(), words)
    if name == "run" and len(words) > 1 and words[0] == "--":
        from shield.redact.process import end_like, inherited_environment, run_redacted

        return lambda: end_like(run_redacted(words[1:], redactor(), inherited_environment()))
    return None


def make_redactor(env: Sequence[str], env_files: Sequence[str], detect: bool = True) -> Redactor:
    """With the working folder's policy. What cannot be masked is said on standard error."""
    root = None
    with contextlib.suppress(FileNotFoundError):  # the working folder was deleted
        root = find_root(os.getcwd())
    try:
        redactor = Redactor.from_policy(load_policy(root), root, env=env, env_files=env_files, detect=detect)
    except OSError as error:  # the name may be a slip, as in `--env-file "$(cat .env)"`
        raise ShieldError(printable(Redactor().text(explain(error)))) from None
    for note in redactor.notes:
        complain(printable(redactor.text(f"warning: {note}")))
    return redactor


def filter_files(redactor: Redactor, paths: Sequence[str]) -> int:
    """Write each file to standard output, redacted. Standard input stands for `-`, and for no paths."""
    code = CLEAN
    for path in paths or ["-"]:
        try:
            with open(0 if path == "-" else path, "rb", buffering=0, closefd=path != "-") as file:
                _refuse_own_output(file.fileno())
                Relay(redactor, file.fileno(), _OUTPUT).run(_refuse_packed)
        except BrokenPipeError:
            break  # the reader has all it wants
        except OutputError:
            raise
        except (OSError, ShieldError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            hint = "; use --in-place for a folder" if isinstance(error, IsADirectoryError) else ""
            shown = "standard input" if path == "-" else path
            complain(printable(redactor.text(f"error: {shown}: {reason}{hint}")))
            code = FAILED
    return code


def _refuse_own_output(source: int) -> None:
    if stat.S_ISREG(os.fstat(source).st_mode) and os.path.sameopenfile(source, _OUTPUT):
        raise ShieldError("it is also the output; use --in-place")


def _refuse_packed(head: bytes) -> None:
    if packing := archive_format(head):
        raise ShieldError(f"secrets inside {packing} data cannot be masked; unpack it first")
