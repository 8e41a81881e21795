"""A finding's identity: rule, path and value, but no line, so it survives rebases and edits around it."""

from __future__ import annotations

from hashlib import sha256

_PLACE_DIGITS = 11
# A value that could be guessed keeps 20 bits: enough to notice a change, too few to confirm a guess.
_GUESSABLE_BELOW = 24
_GUESSABLE_DIGITS = 5
_VALUE_DIGITS = 17
LENGTHS = (_PLACE_DIGITS + _GUESSABLE_DIGITS, _PLACE_DIGITS + _VALUE_DIGITS)


def fingerprint(rule: str, path: str, value: bytes) -> str:
    place = sha256(f"{rule}\0{path}\0".encode("utf-8", "surrogateescape"))
    prefix = place.hexdigest()[:_PLACE_DIGITS]
    value = b"".join(value.split())  # a key keeps its identity when it is indented or gets other line ends
    place.update(value)
    guessable = len(value) < _GUESSABLE_BELOW or len(set(value)) < 12 or _reads_as_words(value)
    return prefix + place.hexdigest()[: _GUESSABLE_DIGITS if guessable else _VALUE_DIGITS]


def _reads_as_words(value: bytes) -> bool:
    """A passphrase is long but may still be guessed."""
    return len(value) < 64 and sum(byte in b"aeiou" for byte in value) * 4 > len(value)


def is_fingerprint(text: str) -> bool:
    return len(text) in LENGTHS and not text.strip("0123456789abcdef")
