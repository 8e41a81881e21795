"""The allowlist file: one accepted finding a line, `FINGERPRINT [expires=DATE] REASON  # RULE in PATH`."""

from __future__ import annotations

import os
import re
from datetime import date

from shield import places
from shield.errors import PolicyError
from shield.files import decode_text, write_atomically
from shield.policy.fingerprint import is_fingerprint
from shield.policy.load import read_settings_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

FORMAT_VERSION = 1
_HEADER = f"# shield allowlist, version {FORMAT_VERSION}"
_ANY_HEADER = re.compile(r"#\s*shield\s+allowlist,?\s*version\s*(\d{1,9})", re.IGNORECASE)
_EXPIRY = re.compile(r"""expires?\s*(?:[=:]\s*|(?=["']?\d))["']?([^\s"',]*)["',]*\s*""", re.IGNORECASE)
# git keeps both sides' lines, so that entries added on two branches never conflict.
_ATTRIBUTES = b"allowlist merge=union\n"


class Entry:
    """`comments` are the comment lines that a person wrote above it."""

    __slots__ = ("fingerprint", "expires", "note", "comments")

    def __init__(
        self, fingerprint: str, expires: date | None, note: str, comments: Iterable[str] = ()
    ) -> None:
        self.fingerprint = fingerprint
        self.expires = expires
        self.note = note
        self.comments = list(comments)

    @property
    def grant(self) -> str:
        """What the entry permits, which is what a person approves."""
        return f"{self.fingerprint} expires={self.expires}" if self.expires else self.fingerprint

    @property
    def expired(self) -> bool:
        return self.expires is not None and self.expires < date.today()

    def __str__(self) -> str:
        return f"{self.grant} {self.note}".rstrip()


def parse_allowlist(data: bytes | None, name: str = places.ALLOWLIST) -> dict[str, Entry]:
    """Entries by fingerprint. Of two for one finding, as a merge may leave, the longer-lived stands."""
    entries: dict[str, Entry] = {}
    comments: list[str] = []
    entry = None
    for number, raw in enumerate(re.split(r"\r*\n|\r", decode_text(data or b"")), 1):
        line = raw.strip().lstrip("\ufeff")
        if header := _ANY_HEADER.fullmatch(line):
            if int(header[1]) > FORMAT_VERSION:
                raise PolicyError(f"{name}:{number}: format {header[1]} needs a newer Shield")
        elif line.startswith("#"):
            comments.append(line)
        elif line:
            entry = _parse_entry(line, f"{name}:{number}")
            entry.comments, comments = comments, []
            rival = entries.setdefault(entry.fingerprint, entry)
            if (entry.expires or date.max) > (rival.expires or date.max):
                entries[entry.fingerprint] = entry
    if entry:
        entry.comments += comments
    return entries


def _parse_entry(line: str, place: str) -> Entry:
    word, rest = (*line.split(None, 1), "")[:2]
    word = word.strip("\"',:").lower()
    if not is_fingerprint(word):
        raise PolicyError(f"{place}: expected a fingerprint, as Shield prints with each finding")
    if not (expiry := _EXPIRY.match(rest)):
        return Entry(word, None, rest)
    try:
        return Entry(word, parse_date(expiry[1]), rest[expiry.end() :])
    except ValueError as error:
        raise PolicyError(f"{place}: {error}") from None


def parse_date(text: str) -> date:
    """A date with the year first. Other orders are ambiguous."""
    try:
        if parts := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text.strip()):
            return date(*map(int, parts.groups()))
    except ValueError:
        pass
    raise ValueError("expected a date as YYYY-MM-DD")


def read_allowlist(root: str) -> dict[str, Entry]:
    path = os.path.join(root, places.ALLOWLIST)
    return parse_allowlist(read_settings_file(path), path)


def write_allowlist(root: str, entries: Iterable[Entry]) -> None:
    folder = os.path.join(root, places.ALLOWLIST_FOLDER)
    path, attributes = os.path.join(root, places.ALLOWLIST), os.path.join(folder, ".gitattributes")
    if os.path.islink(folder) or os.path.islink(path):
        raise PolicyError(f"{path}: is behind a link, which could lead out of the repository")
    ordered = sorted(entries, key=lambda entry: entry.fingerprint)
    lines = [_HEADER, *(line for entry in ordered for line in (*entry.comments, str(entry))), ""]
    ending = "\r\n" if b"\r\n" in (read_settings_file(path) or b"") else "\n"
    write_atomically(path, ending.join(lines).encode())
    if not os.path.lexists(attributes):
        write_atomically(attributes, _ATTRIBUTES)
