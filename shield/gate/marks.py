"""Stand-ins for the parts of a text that only running the command would reveal.

They are private-use characters inside plain strings, so they survive slicing, joining and being parsed
again by a nested shell.
"""

from __future__ import annotations

UNKNOWN = "\ue000"
_SECRET = "\ue001"
# Separates the items of an array or of "$@".
FIELD = "\ue002"


def secret(name: str) -> str:
    """The unknown value of a secret, labelled with its name."""
    return _SECRET + "".join(char if char.isalnum() else "_" for char in name) + UNKNOWN


def secrets_in(text: str) -> list[str]:
    """The names of the secrets that a text is made from."""
    return [rest.partition(UNKNOWN)[0] for rest in text.split(_SECRET)[1:]]


def obscured(text: str) -> str:
    """What an unknown function makes of a text: unknown, and as secret as it was."""
    return UNKNOWN + "".join(map(secret, dict.fromkeys(secrets_in(text))))


def is_known(text: str) -> bool:
    return UNKNOWN not in text


def known_part(text: str, filler: str = "") -> str:
    """The text with `filler` for each stand-in."""
    first, *others = text.split(_SECRET)
    return UNKNOWN.join([first, *(rest.partition(UNKNOWN)[2] for rest in others)]).replace(UNKNOWN, filler)


def encode(text: str) -> bytes:
    """Text as bytes, whatever lone surrogates a runtime's JSON put in it."""
    return text.encode("utf-8", "replace")
