"""Path patterns in `.gitignore` style."""

from __future__ import annotations

from shield import cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_translated: dict[tuple[str, ...], list[tuple[str, bool]]] = {}


def translate(patterns: Sequence[str]) -> list[tuple[str, bool]]:
    """Each pattern as (regular expression, whether it includes). Raises ValueError for a bad one."""
    from pathspec import PathSpec

    spec = PathSpec.from_lines("gitignore", patterns, backend="simple")
    return [(p.regex.pattern, p.include) for p in spec.patterns if p.regex and p.include is not None]


def matches(patterns: Sequence[str], path: str) -> bool:
    """Whether the `/`-separated path, or a folder above it, is selected. The last match decides."""
    if not patterns:
        return False
    import re

    key = tuple(patterns)
    if key not in _translated:  # pathspec is slow to import
        _translated[key] = cache.cached(cache.slot("globs", repr(key)), repr(key), lambda: translate(key))
    decisions = (
        include for regex, include in reversed(_translated[key]) if re.search(regex, path, re.DOTALL)
    )
    return next(decisions, False)
