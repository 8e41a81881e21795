"""What the gate remembers of each run: a folder of small files, so that no change needs a lock."""

from __future__ import annotations

import os
import sys
import time
from _blake2 import blake2b  # hashlib's own, without the cost of loading OpenSSL

from shield import leanjson
from shield.files import read_if_present, write_atomically
from shield.places import state_dir

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_RUNS = 200
MAX_ENTRIES = 500
MAX_IDLE_SECONDS = 30 * 24 * 3600

# Kinds of entry. All but the first are followed by a digest.
HALTED, ASKED, APPROVED, BLOCKS = "halted", "asked-", "approved-", "blocks-"


def digest(*parts: object) -> str:
    return blake2b(leanjson.dumps(parts, sort_keys=True).encode(), digest_size=16).hexdigest()


class Run:
    """One session of one agent. A state folder that cannot be written is reported, and nothing is kept."""

    __slots__ = ("folder", "key")

    def __init__(self, key: str) -> None:
        self.key = key
        self.folder = os.path.join(_runs_dir(), key)

    def exists(self) -> bool:
        return os.path.isdir(self.folder)

    def entries(self, prefix: str = "") -> list[str]:
        return [name for name in _listing(self.folder) if name.startswith(prefix) and "." not in name]

    def has(self, entry: str) -> bool:
        return os.path.exists(self._path(entry))

    def get(self, entry: str) -> dict[str, Any] | None:
        try:
            value = leanjson.loads((read_if_present(self._path(entry)) or b"").decode())
        except ValueError:
            return None
        return value if isinstance(value, dict) else None

    def put(self, entry: str, value: dict[str, Any]) -> bool:
        try:
            self._make_room()
            write_atomically(self._path(entry), leanjson.dumps(value).encode(), 0o600)
        except OSError as error:
            _report(error)
            return False
        return True

    def count(self, entry: str) -> int:
        """Add one to a tally, which is the length of its file, and give the total."""
        try:
            self._make_room()
            with open(self._path(entry), "ab", buffering=0) as file:
                file.write(b".")
                return file.tell()
        except OSError as error:
            _report(error)
            return 0

    def remove(self, *entries: str) -> None:
        for entry in entries:
            try:
                os.unlink(self._path(entry))
            except FileNotFoundError:
                pass
            except OSError as error:
                _report(error)

    def _path(self, entry: str) -> str:
        return os.path.join(self.folder, entry)

    def _make_room(self) -> None:
        if not self.exists():
            _forget_old_runs()
            os.makedirs(_runs_dir(), 0o700, exist_ok=True)
            os.makedirs(self.folder, 0o700, exist_ok=True)
        entries = [entry for entry in self.entries() if entry != HALTED]
        if len(entries) >= MAX_ENTRIES:
            entries.sort(key=lambda entry: (not entry.startswith(ASKED), _changed(self._path(entry))))
            self.remove(*entries[: 1 - MAX_ENTRIES])


def all_runs() -> list[Run]:
    """Least recently changed first."""
    return sorted(map(Run, _listing(_runs_dir())), key=lambda run: _changed(run.folder))


def _runs_dir() -> str:
    return os.path.join(state_dir(), "runs-v1")


def _forget_old_runs() -> None:
    runs = all_runs()
    for age_rank, run in enumerate(reversed(runs), 1):
        if age_rank >= MAX_RUNS or time.time() - _changed(run.folder) > MAX_IDLE_SECONDS:
            import shutil

            shutil.rmtree(run.folder, ignore_errors=True)


def _listing(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except (FileNotFoundError, NotADirectoryError):
        return []


def _changed(path: str) -> float:
    try:
        return os.path.getmtime(path)
    except FileNotFoundError:
        return 0  # another agent's hook has just removed it


def _report(error: OSError) -> None:
    print(
        f"shield: warning: approvals and counts cannot be kept in {_runs_dir()!r}: {error.strerror}",
        file=sys.stderr,
    )
