"""Running git with its output streamed."""

from __future__ import annotations

import _thread
import os
import sys

from shield.errors import GitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

_SIGKILL = 9
_MAX_COMPLAINT = 2000
# Less than any platform's pipe holds, so writing this much cannot block.
_PIPE_MINIMUM = 4096


class Process:
    """A running git command. Use it as a context manager, and call `finish` once its output is read."""

    def __init__(
        self, options: list[str], args: tuple[str, ...], env: Mapping[str, str], stdin: bytes
    ) -> None:
        self._name = args[0]
        self._status: int | None = None
        self._complaint = b""
        (child_in, feed), (output, child_out), (errors, child_err) = os.pipe(), os.pipe(), os.pipe()
        self.output = open(output, "rb", buffering=1 << 16)  # noqa: SIM115 (closed on exit)
        try:
            self._pid, self._wait = _spawn(
                [_git_program(), *options, *args], env, (child_in, child_out, child_err)
            )
        except FileNotFoundError:
            raise GitError("git is not on PATH") from None
        finally:
            for descriptor in (child_in, child_out, child_err):
                os.close(descriptor)
        # Threads keep git from stalling on a full pipe while we wait on another.
        self._listening = _thread.allocate_lock()
        self._listening.acquire()
        _thread.start_new_thread(self._listen, (errors,))
        if len(stdin) < _PIPE_MINIMUM:
            _feed(feed, stdin)
        else:
            _thread.start_new_thread(_feed, (feed, stdin))

    def _listen(self, descriptor: int) -> None:
        with open(descriptor, "rb", buffering=0) as errors:
            while more := errors.read(1 << 16):
                self._complaint = (self._complaint + more)[-_MAX_COMPLAINT:]
        self._listening.release()

    def read(self) -> bytes:
        """All the output of a command that succeeds."""
        with self:
            output = self.output.read()
            self.finish()
        return output

    def finish(self) -> None:
        """Wait for git, and raise if it failed."""
        self._status = self._wait()
        if self._status:
            self._listening.acquire(timeout=2)
            said = self._complaint.decode(errors="replace").strip()
            cause = f"killed by signal {-self._status}" if self._status < 0 else f"exit {self._status}"
            raise GitError(f"git {self._name} failed ({cause}){': ' if said else ''}{said}", self._status)

    def __enter__(self) -> Process:
        return self

    def __exit__(self, *_: object) -> None:
        if self._status is None:
            try:
                os.kill(self._pid, _SIGKILL)
            except OSError:
                pass  # on Windows, it had already ended
            self._status = self._wait()
        self.output.close()


def _feed(descriptor: int, data: bytes) -> None:
    try:
        with open(descriptor, "wb") as pipe:
            pipe.write(data)
    except OSError:
        pass  # git ended early; `finish` says why


def _spawn(
    argv: list[str], env: Mapping[str, str], streams: tuple[int, int, int]
) -> tuple[int, Callable[[], int]]:
    """Start a program, giving its id and a way to wait for it. Importing subprocess costs a hook 20 ms."""
    if sys.platform == "win32":
        import subprocess

        process = subprocess.Popen(argv, env=env, stdin=streams[0], stdout=streams[1], stderr=streams[2])
        return process.pid, process.wait
    actions = [(os.POSIX_SPAWN_DUP2, descriptor, number) for number, descriptor in enumerate(streams)]
    pid = os.posix_spawn(argv[0], argv, env, file_actions=actions)
    return pid, lambda: os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _git_program() -> str:
    """git from PATH, passing over relative entries: they would name the work tree, which is untrusted."""
    for folder in filter(os.path.isabs, os.environ.get("PATH", os.defpath).split(os.pathsep)):
        program = os.path.join(folder, "git.exe" if sys.platform == "win32" else "git")
        if os.access(program, os.X_OK) and os.path.isfile(program):
            return program
    raise FileNotFoundError
