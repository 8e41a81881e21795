"""Whether another process is writing a file. Replacing it then would lose what that process adds."""

from __future__ import annotations

import os
import signal
import sys


class WriterWatch:
    """While entered, `disturbed()` tells whether any process has, or asks for, write access to the file.

    On Linux this is a lease, which also makes a newcomer wait. Elsewhere the open files of the
    processes that we may inspect are searched; Windows itself refuses to replace an open file.
    """

    def __init__(self, descriptor: int, path: str) -> None:
        self._descriptor = descriptor
        self._path = path
        self._leased = False
        self._busy = False

    def __enter__(self) -> WriterWatch:
        try:
            self._leased = _set_lease(self._descriptor, held=True)
        except BlockingIOError:
            self._busy = True
        else:
            self._busy = not self._leased and self._path in _open_elsewhere()
        return self

    def __exit__(self, *_: object) -> None:
        if self._leased:
            _set_lease(self._descriptor, held=False)

    def disturbed(self) -> bool:
        if sys.platform == "linux" and self._leased:
            import fcntl

            return fcntl.fcntl(self._descriptor, fcntl.F_GETLEASE) != fcntl.F_RDLCK
        return self._busy


def _set_lease(descriptor: int, held: bool) -> bool:
    if sys.platform != "linux":
        return False
    import fcntl

    try:
        # A broken lease is announced by a signal. The default one would end this process.
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK if held else fcntl.F_UNLCK)
    except BlockingIOError:
        raise
    except OSError:
        return False  # another user's file, or a file system without leases
    return True


def _open_elsewhere() -> set[str]:
    if sys.platform == "win32":
        return set()
    import psutil

    return {
        file.path
        for process in psutil.process_iter(["open_files"])
        if process.pid != os.getpid()
        for file in process.info["open_files"] or ()
        if getattr(file, "mode", "w") != "r"
    }
