"""What an import has gathered so far."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from shield.errors import ShieldError
from shield.guard.sighting import Sighting
from shield.policy.parse import check_regex

Table = dict[str, Any]


@dataclass
class Plan:
    """`accepted` is by source file. `left` is all that could not be carried over, each with its reason."""

    rules: list[Table] = field(default_factory=list)
    filters: list[Table] = field(default_factory=list)
    disabled_rules: list[str] = field(default_factory=list)
    sensitive_paths: list[str] = field(default_factory=list)
    accepted: dict[str, list[Sighting]] = field(default_factory=dict)
    left: list[str] = field(default_factory=list)

    def leave(self, place: str, reason: str) -> None:
        self.left.append(f"{place}: {reason}")

    def usable_patterns(self, place: str, patterns: list[str]) -> list[str]:
        """Those that RE2 can run. The others go by their number: a pattern may quote a secret."""
        usable = []
        for number, pattern in enumerate(patterns, 1):
            try:
                if not pattern.strip():
                    raise ValueError("the pattern is empty")
                check_regex(pattern)
                usable.append(pattern)
            except ValueError as error:
                self.leave(f"{place}, pattern {number}", str(error))
        return usable


def texts(place: str, value: object) -> list[str]:
    """A list of strings, of which both tools also take a single one."""
    items = _items(value)
    if not all(isinstance(item, str) for item in items):
        raise ShieldError(f"{place}: expected text in quotes")
    return items


def tables(place: str, value: object) -> list[Table]:
    """A list of tables with their keys in lower case, since gitleaks ignores case."""
    items = _items(value)
    if not all(isinstance(item, dict) for item in items):
        raise ShieldError(f"{place}: expected a table")
    return [{key.lower(): entry for key, entry in item.items()} for item in items]


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
