"""What the decoders do with a match in decoded text."""

from __future__ import annotations

from functools import cache

from shield.detect.catalog import load_catalog
from shield.model import Match

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Find = Callable[[bytes], list[Match]]


def moved(match: Match, start: int, end: int, encoding: str) -> Match:
    """A match in decoded text, placed on the span that encodes it."""
    why = f"{match.why}, in {encoding}" if match.why else f"in {encoding}"
    return Match(match.rule, match.level, start, end, match.value, why)


def has_fixed_format(match: Match) -> bool:
    """Whether a match stands by itself, and is no guess from the words around it."""
    return match.rule not in _guessing_rules()


@cache
def _guessing_rules() -> set[str]:
    return {rule["id"] for rule in load_catalog().rules if rule.get("generic") or "pattern" not in rule}
