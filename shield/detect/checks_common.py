"""What the offline checks share."""

from __future__ import annotations

import binascii

# The level a match deserves (None: it is no secret), and why.
Outcome = tuple[str | None, str]

_URL_SAFE_TO_STANDARD = bytes.maketrans(b"-_", b"+/")


def decode_base64(data: bytes) -> bytes:
    """Decode either alphabet, padded or not. A last character that completes no byte is dropped."""
    digits = data.translate(_URL_SAFE_TO_STANDARD, delete=b"=")
    if len(digits) % 4 == 1:
        digits = digits[:-1]
    return binascii.a2b_base64(digits + b"==")


def before(text: bytes, start: int, reach: int) -> bytes:
    return text[max(0, start - reach) : start]


def around(text: bytes, start: int, reach: int) -> bytes:
    return text[max(0, start - reach) : start + reach]
