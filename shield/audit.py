"""The audit log: one JSON line for each event, in numbered files of bounded size.

Writers need no lock. Each record is a single append, and no file is ever renamed: whoever finds
the newest file full creates the next number, and it does not matter if several do.
"""

from __future__ import annotations

import os
import sys
import time

from shield import leanjson
from shield.places import state_dir

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

VERSION = 1
FILE_BYTES = 2 * 1024 * 1024
FILES_KEPT = 5
MAX_TEXT = 2000
MAX_ITEMS = 100

_SUFFIX = ".jsonl"


def log_dir() -> str:
    return os.path.join(state_dir(), "audit")


def record(event: str, **fields: object) -> None:
    """Append one event. Callers pass redacted text only.

    A log that cannot be written is reported on standard error and changes no verdict.
    """
    entry = {"version": VERSION, "time": timestamp(), "event": event}
    for name, value in fields.items():
        entry[name] = _bounded(value)
        if isinstance(value, (list, tuple)) and len(value) > MAX_ITEMS:
            entry[f"{name}_omitted"] = len(value) - MAX_ITEMS
    try:
        _append(leanjson.dumps(entry).encode("ascii") + b"\n")
    except OSError as error:
        print(
            f"shield: warning: could not write the audit log in {log_dir()!r}: {error.strerror}",
            file=sys.stderr,
        )


def read(on_damage: Callable[[str, int], None]) -> Iterator[dict[str, Any]]:
    """Every record, oldest first. `on_damage` gets the file and number of each unreadable line."""
    folder = log_dir()
    for number in _numbers(folder):
        path = _path(folder, number)
        try:
            with open(path, "rb") as file:
                lines = file.readlines()
        except FileNotFoundError:
            continue  # rotated away since the listing
        for position, line in enumerate(lines, 1):
            if entry := _parse(line):
                yield entry
            elif line.strip():
                on_damage(path, position)


def timestamp() -> str:
    """The present moment in UTC, in a form that sorts as text."""
    seconds, fraction = divmod(time.time_ns(), 1_000_000_000)
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds)) + f".{fraction // 10**6:03}Z"


def _bounded(value: object) -> object:
    """Cut long text and lists, so that one event cannot push the history out of the log."""
    if isinstance(value, str) and len(value) > MAX_TEXT:
        return f"{value[:MAX_TEXT]}... ({len(value) - MAX_TEXT} more characters)"
    if isinstance(value, (list, tuple)):
        return [_bounded(item) for item in value[:MAX_ITEMS]]
    if isinstance(value, dict):
        return {name: _bounded(item) for name, item in value.items()}
    return value


def _append(line: bytes) -> None:
    if sys.platform == "win32":
        from filelock import FileLock

        # Windows appends by seeking and then writing, so writers have to take turns.
        with FileLock(os.path.join(log_dir(), "lock"), timeout=5):
            _write(line)
    else:
        _write(line)


def _write(line: bytes) -> None:
    with open(_current_file(), "a+b", buffering=0, opener=_open_private) as file:
        if file.tell():
            file.seek(-1, os.SEEK_END)
            if file.read(1) != b"\n":  # a full disk cut the last record short
                line = b"\n" + line
        if file.write(line) != len(line):
            raise OSError(0, "the disk is full")


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _current_file() -> str:
    """The file to append to. Moving on to a new one removes the oldest."""
    folder = log_dir()
    numbers = _numbers(folder)
    if not numbers:
        os.makedirs(folder, 0o700, exist_ok=True)
        return _path(folder, 1)
    newest = _path(folder, numbers[-1])
    if os.path.getsize(newest) < FILE_BYTES:
        return newest
    for number in numbers[: 1 - FILES_KEPT]:
        try:
            os.unlink(_path(folder, number))
        except FileNotFoundError:
            pass  # another writer was first
    return _path(folder, numbers[-1] + 1)


def _numbers(folder: str) -> list[int]:
    try:
        names = os.listdir(folder)
    except FileNotFoundError:
        return []
    stems = [name.removesuffix(_SUFFIX) for name in names if name.endswith(_SUFFIX)]
    return sorted(int(stem) for stem in stems if len(stem) == 8 and stem.isdecimal())


def _path(folder: str, number: int) -> str:
    return os.path.join(folder, f"{number:08}{_SUFFIX}")


def _parse(line: bytes) -> dict[str, Any] | None:
    try:
        entry = leanjson.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return None
    if not isinstance(entry, dict) or entry.get("version") != VERSION:
        return None
    return entry if all(isinstance(entry.get(key), str) for key in ("time", "event")) else None
