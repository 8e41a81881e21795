"""Regular expressions for the hot paths: the standard library's C engine, without the cost of importing `re`.

Importing `re` and compiling a few patterns takes as long as starting Python, so the compiled form is cached.
"""

from __future__ import annotations

import _sre  # type: ignore[import-not-found,unused-ignore]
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
    """What `re.compile` hands to the engine, in a form that can be cached for this version of Python."""
    from re import _compiler, _parser  # type: ignore[attr-defined]

    parsed = _parser.parse(pattern)
    names = {index: name for name, index in parsed.state.groupdict.items()}
    code = [int(word) for word in _compiler._code(parsed, 0)]
    groups = parsed.state.groups
    return (
        pattern,
        int(parsed.state.flags),
        code,
        groups - 1,
        parsed.state.groupdict,
        tuple(map(names.get, range(groups))),
    )


def load(compiled: Program) -> Pattern[str]:
    loaded: Pattern[str] = _sre.compile(*compiled)  # type: ignore[attr-defined,unused-ignore]
    return loaded
