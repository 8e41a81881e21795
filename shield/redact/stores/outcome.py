"""What became of one file."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from shield.errors import ShieldError


class UnsafeError(ShieldError):
    """A file cannot be rewritten safely. The message says why."""


@dataclass
class Outcome:
    path: str
    # How often each secret was masked, by name.
    masked: Counter[str] = field(default_factory=Counter)
    # Why secrets may remain.
    problem: str = ""
    # What was done or left out by design.
    note: str = ""
