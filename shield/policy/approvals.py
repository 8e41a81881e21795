"""The local record of what a person approved. It lies in the git directory, where no commit can bring it."""

from __future__ import annotations

import os

from shield import places
from shield.errors import PolicyError
from shield.files import read_if_present, write_atomically

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

# Each line is `VERSION KIND VALUE`.
_VERSION = "1"
ENTRY = "entry"  # an allowlist entry's grant
PRAGMA = "pragma"  # the fingerprint of a finding under a pragma
CHANGE = "change"  # the fingerprint of a policy or ignore file's content
COMMIT = "commit"  # history that was there when a person installed the guard


class Approvals:
    def __init__(self, common_dir: str) -> None:
        self._path = os.path.join(common_dir, places.LOCAL_FOLDER, "approved")
        self._known: dict[str, set[str]] | None = None

    def of(self, kind: str) -> set[str]:
        if self._known is None:
            self._known = {}
            for line in (read_if_present(self._path) or b"").decode(errors="replace").splitlines():
                version, found_kind, value = (*line.split(" ", 2), "", "")[:3]
                if version == _VERSION:
                    self._known.setdefault(found_kind, set()).add(value)
        return self._known.setdefault(kind, set())

    def add(self, kind: str, values: Iterable[str]) -> None:
        new = set(values) - self.of(kind)
        if not new:
            return
        try:
            os.makedirs(os.path.dirname(self._path), exist_ok=True)
            # One append, so that writers in several worktrees lose nothing. It starts a line of its own
            # in case a full disk cut the last one short.
            with open(self._path, "ab") as file:
                file.write("".join(f"\n{_VERSION} {kind} {value}" for value in sorted(new)).encode())
        except OSError as error:
            raise PolicyError(f"cannot record the approval in {self._path}: {error.strerror}") from None
        self.of(kind).update(new)

    def forget_history(self) -> None:
        """Drop what an install recorded, and keep what a person granted."""
        if not self.of(COMMIT):
            return
        prefix = f"{_VERSION} {COMMIT} ".encode()
        lines = (read_if_present(self._path) or b"").splitlines()
        if kept := [line for line in lines if line and not line.startswith(prefix)]:
            write_atomically(self._path, b"\n".join(kept))
        else:
            os.unlink(self._path)
