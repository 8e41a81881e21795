"""The vocabulary in `rules/judge/words.toml`, and the splitting of text into words."""

from __future__ import annotations

from shield.cache import load_data

LOWER = b"abcdefghijklmnopqrstuvwxyz"
UPPER = LOWER.upper()
LETTERS = LOWER + UPPER
DIGITS = b"0123456789"
HEX = DIGITS + b"abcdefABCDEF"
IDENTIFIER = LETTERS + DIGITS + b"_"


def vocabulary(section: str) -> dict[str, tuple[bytes, ...]]:
    groups = load_data("judge/words.toml")[section]
    return {group: tuple(words.encode().split()) for group, words in groups.items()}


def count_digits(text: bytes) -> int:
    return len(text) - len(text.translate(None, DIGITS))


def is_uuid(text: bytes) -> bool:
    return len(text) == 36 and text.translate(None, HEX) == b"----"


def listed_bytes(text: bytes) -> list[int]:
    """The bytes that `0x1f, 7, -3` lists. Empty if anything else is in the list."""
    try:
        numbers = [int(item, 0) for item in text.split(b",")]
    except ValueError:
        return []
    return [number & 255 for number in numbers] if min(numbers) >= -128 and max(numbers) <= 255 else []


def translation(default: bytes, *groups: tuple[bytes, bytes]) -> bytes:
    """A table for `bytes.translate`. Each group is some bytes and their images, or one image for all."""
    table = bytearray(default * 256)
    for sources, images in groups:
        for source, image in zip(sources, images * len(sources), strict=False):
            table[source] = image
    return bytes(table)


# Each byte as `a`, `A`, `0` or `.`.
SHAPES = translation(b".", (LOWER, b"a"), (UPPER, b"A"), (DIGITS, b"0"))
_ALPHANUMERIC = translation(b" ", (LETTERS + DIGITS, LOWER + LOWER + DIGITS))


def split_words(text: bytes) -> list[bytes]:
    """`myAPIKey_v2` gives my, api, key, v2."""
    shape = text.translate(SHAPES)
    plain = text.translate(_ALPHANUMERIC)
    cuts = [0, len(text)]
    for joint in (b"aA", b"0A", b"AAa"):
        position = shape.find(joint)
        while position >= 0:
            cuts.append(position + 1)
            position = shape.find(joint, position + 1)
    cuts.sort()
    return b" ".join([plain[cuts[index] : cut] for index, cut in enumerate(cuts[1:])]).split()
