"""Path patterns in `.gitignore` style."""

from __future__ import annotations

from shield import cache, leanre

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from re import Pattern

_compiled: dict[tuple[str, ...], list[tuple[Pattern[str], bool]]] = {}


def translate(patterns: Sequence[str]) -> list[tuple[str, bool]]:
    """Each pattern as (regular expression, whether it includes). Raises ValueError for a bad one."""
    import re

    from pathspec import PathSpec

    try:
        spec = PathSpec.from_lines("gitignore", patterns, backend="simple")
    except re.error as error:
        raise ValueError(f"not a path pattern: {error.msg}") from None
    return [(p.regex.pattern, p.include) for p in spec.patterns if p.regex and p.include is not None]


def matches(patterns: Sequence[str], path: str) -> bool:
    """Whether the `/`-separated path, or a folder above it, is selected. The last match decides."""
    if not patterns:
        return False
    key = tuple(patterns)
    if key not in _compiled:  # pathspec is slow to import
        programs = cache.cached(
            cache.slot("glob-programs", repr(key)),
            repr(key),
            lambda: [
                (leanre.program("(?s)" + regex), include) for regex, include in reversed(translate(key))
            ],
        )
        _compiled[key] = [(leanre.load(program), include) for program, include in programs]
    return next((include for regex, include in _compiled[key] if regex.search(path)), False)
