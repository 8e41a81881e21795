"""A finding before exceptions and masking. It holds the secret, so it never leaves this package."""

from __future__ import annotations

from shield.model import BLOCK, UNSCANNED

# Rules that the guard itself applies.
POLICY_PATH = "policy-path"
REDACTION_MARKER = "redaction-marker"

# Whether a pragma covers a sighting, and whether the parent commit already had it for this value.
NO_PRAGMA, NEW_PRAGMA, OLD_PRAGMA = range(3)


class Sighting:
    """`lead` is the text just before the value, and `line_text` its line (or the part near it).

    `identity` holds the hashes of the lines that the value lies on; it is empty where they are not known.
    For a GUARD_CHANGE, `value` is the file's new content and `earlier` its content in each parent.
    """

    __slots__ = (
        *("rule", "level", "path", "commit", "why", "value"),
        *("line", "lead", "line_text", "identity", "pragma", "earlier"),
    )

    def __init__(
        self,
        rule: str,
        level: str,
        path: str,
        commit: str | None = None,
        why: str = "",
        value: bytes = b"",
        line: int | None = None,
        lead: bytes = b"",
        line_text: bytes = b"",
        identity: tuple[int, ...] = (),
        pragma: int = NO_PRAGMA,
        earlier: tuple[bytes, ...] = (),
    ) -> None:
        self.rule = rule
        self.level = level
        self.path = path
        self.commit = commit
        self.why = why
        self.value = value
        self.line = line
        self.lead = lead
        self.line_text = line_text
        self.identity = identity
        self.pragma = pragma
        self.earlier = earlier

    def fields(self) -> tuple[object, ...]:
        """The constructor's arguments, for passing between processes."""
        return tuple(getattr(self, name) for name in self.__slots__)

    def __repr__(self) -> str:
        return f"Sighting({self.rule!r}, {self.path!r}, {self.line})"


def unscanned(path: str, why: str, level: str = BLOCK) -> Sighting:
    """Stands for content that could not be read, so that it is never passed as clean."""
    return Sighting(UNSCANNED, level, path, why=why)
