"""Checks for formats that ordinary text can also fit: what the value is made of, and what is around it."""

from __future__ import annotations

import re

from shield.detect.checks.common import Outcome, before
from shield.model import BLOCK

_PUBLIC_NAME = re.compile(
    rb"(?i)(?:pub(?:lic|lishable)?|site|cache|idempotency|next.?page)(?:.?api)?.?(?:key|token)\W*\Z"
)
_SECRET_NAME = re.compile(rb"(?i)(?:secret|private)(?:.?key)?\W*\Z")
_IDENTIFIER = re.compile(rb"[a-z]+(?:[_-][a-z]+)+|[A-Z]+(?:_[A-Z]+)+|[a-z]{24,}")
_NAME_GOES_ON = re.compile(rb"[-_./]\w")
# Base64 in one piece, or in long lines that may be quoted, escaped or indented.
_ENCODED_REACH = 160
_ENCODED_DATA = re.compile(
    rb"""[A-Za-z0-9+/]*(?:[\s"',\\]+(?:[A-Za-z0-9+/]{40,}|[A-Za-z0-9+/]*\Z|n(?=\W)))*"""
)


def random_body(value: bytes, text: bytes, start: int) -> Outcome:
    """For a short prefix before a mixed-case alphabet, which a name in code can also fit."""
    tail = value[-24:]
    if tail in (tail.lower(), tail.upper()) and not any(chr(byte).isdigit() for byte in tail):
        return None, "a name"
    return BLOCK, ""


def long_and_random(value: bytes, text: bytes, start: int) -> Outcome:
    """For patterns that set no least length."""
    if len(value.rpartition(b"/services/")[2]) < 30:
        return None, "too short"
    return random_body(value, text, start)


def named_value(value: bytes, text: bytes, start: int) -> Outcome:
    """For a value known only by the name it is assigned to."""
    if _PUBLIC_NAME.search(before(text, start, 48)):
        return None, "named as public"
    if _IDENTIFIER.fullmatch(value):
        return None, "a name"
    return BLOCK, ""


def named_secret(value: bytes, text: bytes, start: int) -> Outcome:
    """For vendors whose public key has the same shape as their secret: only the name tells them apart."""
    if _SECRET_NAME.search(before(text, start, 48)):
        return named_value(value, text, start)
    return None, "not named as secret"


def mixed_case(value: bytes, text: bytes, start: int) -> Outcome:
    """For an alphabet that also spells hex digests, file paths and names such as `fk-post-author_id`."""
    if value in (value.lower(), value.upper()):
        return None, "a digest, a path or a name"
    return named_value(value, text, start)


def not_in_name(value: bytes, text: bytes, start: int) -> Outcome:
    """For a prefix that is a common word: `cache-key-<digest>` and `/fc-<digest>.png` are names."""
    end = start + len(value)
    if before(text, start, 1) in (b"-", b"_", b".", b"/", b"#") or _NAME_GOES_ON.match(text, end):
        return None, "part of a name"
    return random_body(value, text, start)


def standalone(value: bytes, text: bytes, start: int) -> Outcome:
    """For a prefix of letters, which turns up by chance in images, fonts and other base64."""
    end = start + len(value)
    sides = before(text, start, _ENCODED_REACH), text[end : end + _ENCODED_REACH]
    is_spliced = text[end : end + 1] in (b"+", b"/") or sides[0].endswith(b"+")
    if is_spliced or b"AAAAA" in value or any(map(_is_encoded_data, sides)):
        return None, "part of encoded data"
    return random_body(value, text, start)


def _is_encoded_data(stretch: bytes) -> bool:
    return len(stretch) == _ENCODED_REACH and _ENCODED_DATA.fullmatch(stretch) is not None
