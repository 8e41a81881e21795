"""What the offline checks share."""

from __future__ import annotations

import binascii
import re

# The level a match deserves (None: it is no secret), and why.
Outcome = tuple[str | None, str]
# A warning from a check that knows what the value is, so that the judge may not raise it to a block.
ONLY_WARN = "only-warn"

_URL_SAFE_TO_STANDARD = bytes.maketrans(b"-_", b"+/")
_DIGEST_LABEL = re.compile(rb"(?:sha(?:1|256|384|512)[=-]|h1:)\Z")
_RANDOM_RUN = re.compile(rb"(?=.*[a-z][A-Z])(?=.*[0-9][A-Za-z])(?:[A-Za-z0-9]*[-_+/]){0,2}[A-Za-z0-9]*[-_+]")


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


def is_mid_random_run(text: bytes, start: int) -> bool:
    """Whether a word only seems to start here: base64 has `-`, `_` and `+` among its digits."""
    lead = before(text, start, 16)
    return bool(_DIGEST_LABEL.search(lead) or (len(lead) == 16 and _RANDOM_RUN.fullmatch(lead)))
