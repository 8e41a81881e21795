"""Regular expressions for the hot paths: the standard library's C engine, without the cost of importing `re`.

Importing `re` and compiling a few patterns takes as long as starting Python, so the compiled form is cached.
That form is private to CPython. It is used only if it proves equal to what `re.compile` gives.
"""

from __future__ import annotations

import zlib

from shield import cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Pattern
    from typing import Any

    Program = tuple[Any, ...]


def constant(pattern: str) -> Pattern[str]:
    """One of Shield's own patterns, each of which gets a cache entry. Flags go inline, as in `(?i)`."""
    return load(cache.cached(f"re-{zlib.crc32(pattern.encode()):08x}", pattern, lambda: program(pattern)))


def program(pattern: str) -> Program:
    """What `re.compile` hands to the engine, to be cached for this version of Python; or else the pattern."""
    import re

    expected = re.compile(pattern)
    try:
        from re import _compiler, _parser  # type: ignore[attr-defined]

        code = [int(word) for word in _compiler._code(_parser.parse(pattern), 0)]
        names = {index: name for name, index in expected.groupindex.items()}
        by_index = tuple(map(names.get, range(expected.groups + 1)))
        compiled = pattern, int(expected.flags), code, expected.groups, dict(expected.groupindex), by_index
        return compiled if load(compiled) == expected else (pattern,)
    except Exception:
        return (pattern,)


def load(compiled: Program) -> Pattern[str]:
    loaded: Pattern[str] = __import__("_sre" if compiled[1:] else "re").compile(*compiled)
    return loaded
