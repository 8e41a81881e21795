"""Inline exceptions: Shield's own, and those of gitleaks and detect-secrets."""

from __future__ import annotations

_MARKS = (b"shield:allow", b"gitleaks:allow", b"betterleaks:allow")
_COMMENT = rb"(?:#|//|/\*|'|--|<!--)[ \t]*"
_SAME_LINE = _COMMENT + rb"pragma: ?(?:allow|white)list[ -]secret"
_NEXT_LINE = rb"[ \t]*" + _COMMENT + rb"pragma: ?allowlist[ -]nextline[ -]secret"


def has_pragma(line: bytes, line_above: bytes) -> bool:
    if any(mark in line for mark in _MARKS):
        return True
    if b"pragma:" not in line and b"pragma:" not in line_above:
        return False
    import re

    return bool(re.search(_SAME_LINE, line) or re.match(_NEXT_LINE, line_above))
