"""Exit codes, and the failures that Shield explains to its user."""

CLEAN = 0
BLOCKED = 1
FAILED = 2
INTERRUPTED = 130


class ShieldError(Exception):
    """Shield could not check or do something. The message names the cause and holds no secret."""


class GitError(ShieldError):
    """git failed, or the repository lacks something that is needed. `status` is git's exit status."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class NotARepository(GitError):
    """The folder is in no git repository."""


class PolicyError(ShieldError):
    """A policy or allowlist file is broken. The message names file and line."""


def explain(error: BaseException) -> str:
    """The cause of a failure, safe to print: an unexpected error's own text may quote a secret."""
    if isinstance(error, ShieldError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, ImportError):
        return f"cannot import {error.name}; reinstall Shield"
    place, trace = "", error.__traceback__
    while trace:
        place = f" in {trace.tb_frame.f_globals.get('__name__')}, line {trace.tb_lineno}"
        trace = trace.tb_next
    return f"internal error ({type(error).__name__}{place})"
