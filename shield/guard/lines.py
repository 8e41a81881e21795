"""Placing matches on their lines, and knowing a line again in another version of a file."""

from __future__ import annotations

from shield.git.objects import MAX_HELD
from shield.guard.sighting import NEW_PRAGMA, NO_PRAGMA, Sighting
from shield.policy.pragmas import has_pragma

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from shield.model import Match

_BOM = b"\xef\xbb\xbf"
_LEAD = 48
_NEAR = 256


class Locator:
    """Turns the matches in one text, taken in order, into sightings. Many on one huge line cost no more."""

    def __init__(self, text: bytes, path: str, first_line: int) -> None:
        self._text = text
        self._path = path
        self._number = first_line
        self._start = self._end = self._masked_until = 0
        self._is_one_line = False
        self._identity: tuple[int, ...] = ()
        self._pragma = NO_PRAGMA

    def sighting(self, match: Match) -> Sighting:
        text = self._text
        if not (self._is_one_line and self._start <= match.start and match.end <= self._end):
            self._move_to(match)
        # The lead never reaches into another secret.
        lead_start = max(self._start, min(self._masked_until, match.start), match.start - _LEAD)
        cut = b"..." if lead_start > self._start else b""
        self._masked_until = max(self._masked_until, match.end)
        return Sighting(
            match.rule,
            match.level,
            self._path,
            why=match.why,
            value=match.value,
            line=self._number,
            lead=cut + text[lead_start : match.start],
            line_text=text[max(self._start, match.start - _NEAR) : min(self._end, match.end + _NEAR)],
            identity=self._identity,
            pragma=self._pragma,
        )

    def _move_to(self, match: Match) -> None:
        text = self._text
        start = text.rfind(b"\n", 0, match.start) + 1
        self._number += text.count(b"\n", self._start, start) - text.count(b"\n", start, self._start)
        end = text.find(b"\n", max(match.end - 1, match.start))
        self._start, self._end = start, len(text) if end < 0 else end
        lines = text[start : self._end]
        self._is_one_line = b"\n" not in lines
        above = text[text.rfind(b"\n", 0, max(start - 1, 0)) + 1 : start]
        self._identity = tuple(filter(None, line_hashes([lines])))
        self._pragma = NEW_PRAGMA if has_pragma(lines, above) else NO_PRAGMA


def line_hashes(chunks: Iterable[bytes]) -> Iterator[int]:
    """A hash of each line, whatever its indentation and its ending. That of a blank line is 0."""
    unfinished: list[bytes] = []
    size = 0
    for number, chunk in enumerate(chunks):
        chunk = chunk if number else chunk.removeprefix(_BOM)
        cut = max(chunk.rfind(b"\n"), chunk.rfind(b"\r")) + 1
        if cut:
            yield from map(hash, map(bytes.strip, b"".join([*unfinished, chunk[:cut]]).splitlines()))
            unfinished, size = [], 0
        # A line too long to hold is not recognised again, and so counts as added.
        if size <= MAX_HELD:
            unfinished.append(chunk[cut:])
            size += len(chunk) - cut
    yield hash(b"".join(unfinished).strip())
