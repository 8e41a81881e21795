"""The limits on one archive, and the record of what in it could not be read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from shield.detect.unpack import Part
from shield.model import WARN

MAX_DEPTH = 8
MAX_MEMBERS = 200_000
MAX_DICTIONARY_MB = 65  # what `xz -9` needs
# An archive may expand to this size, plus MAX_RATIO times the bytes read of it so far.
FREE_EXPANSION_MB = 256
MAX_RATIO = 200


class LimitError(Exception):
    """The archive is past a limit, and reading it stops."""


class Ledger:
    """Shared by an archive and all that is nested in it."""

    def __init__(self) -> None:
        self._allowance = FREE_EXPANSION_MB << 20
        self._members = 0
        self._problems: dict[str, Part] = {}

    def credit(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """Pass the outermost file through, allowing expansion for each byte of it."""
        for chunk in chunks:
            self._allowance += MAX_RATIO * len(chunk)
            yield chunk

    def count_expanded(self, size: int) -> None:
        self._allowance -= size
        if self._allowance < 0:
            raise LimitError(
                f"archive expands past the limit of {FREE_EXPANSION_MB} MB plus {MAX_RATIO} times its size"
            )

    def count_member(self) -> None:
        self._members += 1
        if self._members > MAX_MEMBERS:
            raise LimitError(f"archive is past the limit of {MAX_MEMBERS:,} members")

    def report(self, path: str, problem: str, level: str = WARN) -> None:
        """Note a path's first problem: later ones follow from it."""
        self._problems.setdefault(path, Part(path, problem=problem, level=level))

    def report_damage(self, path: str) -> None:
        self.report(path, "archive data is damaged or cut short")

    def take_problems(self) -> list[Part]:
        problems = list(self._problems.values())
        self._problems.clear()
        return problems
