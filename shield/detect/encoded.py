"""Find secrets that are written in base64, hex or escapes."""

from __future__ import annotations

from functools import cache

from shield.detect.catalog import load_catalog
from shield.model import BLOCK, UNSCANNED, Match

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Find = Callable[[bytes], list[Match]]

# The first patterns of rules/triggers/encoded.toml, in order. All later ones are for escapes.
_BASE64, _WIDE_BASE64, _GZIP_BASE64, _HEX, _SPACED_HEX, _ESCAPES = range(6)


def reveal(text: bytes, hits: list[tuple[int, int]], find: Find) -> list[Match]:
    """Decode the text around the triggers' hits, and return what `find` sees there with spans in `text`."""
    ends: list[list[int]] = [[] for _ in range(_ESCAPES + 1)]
    for index, end in hits:
        ends[min(index, _ESCAPES)].append(end)

    matches: list[Match] = []
    if any(ends[:_ESCAPES]):
        from shield.detect import encoded_runs as runs

        base64 = [end for end in ends[_BASE64] if runs.follows_text(text, end)]
        base64 += ends[_WIDE_BASE64] + ends[_GZIP_BASE64]
        matches += runs.reveal_runs(text, sorted(base64), runs.BASE64, find)
        matches += runs.reveal_runs(text, sorted(ends[_HEX]), runs.HEX, find)
        matches += runs.reveal_runs(text, sorted(ends[_SPACED_HEX]), runs.SPACED_HEX, find)
    if ends[_ESCAPES]:
        from shield.detect.encoded_escapes import reveal_escapes

        matches += reveal_escapes(text, sorted(ends[_ESCAPES]), find)
    return list({(match.rule, match.start, match.value): match for match in matches}.values())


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


def refuse(decoded: bytes) -> list[Match]:
    """Stands in for `find` at the depth limit, so that what lies deeper is not passed as clean."""
    return [Match(UNSCANNED, BLOCK, 0, len(decoded), decoded, "encodings are nested past the limit")]
