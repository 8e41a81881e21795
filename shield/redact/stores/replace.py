"""Putting a redacted file in the place of the original: whole or not at all, and losing nothing."""

from __future__ import annotations

import contextlib
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

from shield.redact.stores.outcome import UnsafeError
from shield.redact.stores.writers import WriterWatch

# A draft holds only redacted text. One that a killed run left behind is removed by the next.
DRAFT_PREFIX, DRAFT_SUFFIX = ".shield-", ".draft"

BEING_WRITTEN = "another process is writing it; try again when that has ended"
# How long a writer that found the old file just before the swap may take to open it.
_GRACE = 0.005
_LONGEST_WAIT = 10.0


def check_replaceable(file: BinaryIO, path: str) -> None:
    if os.fstat(file.fileno()).st_nlink > 1:
        raise UnsafeError("it has other hard links, which would keep the secret")
    with WriterWatch(file.fileno(), path) as watch:
        if watch.disturbed():
            raise UnsafeError(BEING_WRITTEN)


@contextlib.contextmanager
def draft_of(path: str, status: os.stat_result, pieces: Iterable[bytes]) -> Iterator[str]:
    """A file beside `path` with the given content and the same owner, permissions and times."""
    folder, prefix = os.path.dirname(path), f"{DRAFT_PREFIX}{status.st_ino}-"
    for name in os.listdir(folder):
        if name.startswith(prefix) and name.endswith(DRAFT_SUFFIX):
            os.unlink(os.path.join(folder, name))
    descriptor, draft = tempfile.mkstemp(DRAFT_SUFFIX, prefix, folder)
    try:
        with open(descriptor, "wb") as file:
            file.writelines(pieces)
            file.flush()
            _copy_owner(descriptor, status)
            shutil.copystat(path, draft)
            os.fsync(descriptor)
        yield draft
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(draft)


def swap(
    original: BinaryIO, status: os.stat_result, draft: str, path: str, redact: Callable[[bytes], bytes]
) -> None:
    """Replace the file, provided that it is as it was at `status` and nobody is writing it."""
    with WriterWatch(original.fileno(), path) as watch:
        if _version(os.stat(path)) != _version(status) or watch.disturbed():
            raise UnsafeError(BEING_WRITTEN)
        if sys.platform == "win32":
            original.close()
        os.replace(draft, path)
        if original.closed:
            return
        time.sleep(_GRACE)
        latecomer = watch.disturbed()
    if latecomer or os.fstat(original.fileno()).st_size > status.st_size:
        _carry_over(original, status.st_size, path, redact)


def _carry_over(original: BinaryIO, size: int, path: str, redact: Callable[[bytes], bytes]) -> None:
    """A writer opened the old file at the very moment of the swap. Move what it appends to the new one."""
    deadline, writing = time.monotonic() + _LONGEST_WAIT, True
    while writing and time.monotonic() < deadline:
        time.sleep(_GRACE)
        with WriterWatch(original.fileno(), path) as watch:
            writing = watch.disturbed()
    original.seek(size)
    with open(path, "ab") as file:
        file.write(redact(original.read()))
    if writing:
        raise UnsafeError(
            "redacted, but a process opened it meanwhile and still writes to the old file; restart it"
        )


def _version(status: os.stat_result) -> tuple[int, ...]:
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns


def _copy_owner(descriptor: int, status: os.stat_result) -> None:
    own = os.fstat(descriptor)
    if sys.platform != "win32" and (own.st_uid, own.st_gid) != (status.st_uid, status.st_gid):
        try:
            os.fchown(descriptor, status.st_uid, status.st_gid)
        except PermissionError:
            raise UnsafeError("its owner and group could not be kept") from None
