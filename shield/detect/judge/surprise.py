"""How hard a value is to guess for someone who knows how people spell, count and type."""

from __future__ import annotations

from shield.detect.judge.words import DIGITS, LETTERS, LOWER, SHAPES, translation

# Letters are 1 to 26 and all else is 0, so three symbols index a table of 27 cubed.
ALPHABET_SIZE = 27
SYMBOLS = translation(b"\0", (LETTERS, bytes(range(1, ALPHABET_SIZE))))
UNITS_PER_BIT = 8

_ROWS = (LOWER, DIGITS + b"0", b"qwertyuiop", b"asdfghjkl", b"zxcvbnm", b"!@#$%^&*()", b"1qaz2wsx3edc")
_RUNS = frozenset(
    row[start : start + 3] for way in _ROWS for row in (way, way[::-1]) for start in range(len(row) - 2)
) | {bytes([byte]) * 3 for byte in LOWER + DIGITS}
UNLEET = bytes.maketrans(b"013457@$", b"oieastas")

_DIGIT_BITS, _SEPARATOR_BITS, _SYMBOL_BITS, _SWITCH_BITS, _EXPECTED_BITS, _LEET_BITS = (
    3.3,
    1.5,
    5.0,
    2.0,
    0.5,
    2.0,
)
_MOST_LETTER_BITS = 9.0
_LOWER, _UPPER, _DIGIT, _OTHER = b"aA0."


class Surprise:
    """Bits to guess the value and a letter of it; the share that counts or repeats, and the longest count."""

    __slots__ = ("bits", "letter_bits", "patterned", "counted")

    def __init__(self, bits: float, letter_bits: float, patterned: float, counted: int) -> None:
        self.bits = bits
        self.letter_bits = letter_bits
        self.patterned = patterned
        self.counted = counted


def measure(value: bytes, spelling: bytes) -> Surprise:
    """The cheaper of two readings: as written, and with `p4ssw0rd` read as `password`."""
    written = _measure(value, spelling)
    plain = value.translate(UNLEET)
    if plain != value and b"00" not in value.translate(SHAPES):
        bits = _measure(plain, spelling).bits + _LEET_BITS * sum(map(int.__ne__, plain, value))
        written.bits = min(written.bits, bits)
    return written


def _measure(value: bytes, spelling: bytes) -> Surprise:
    lowered = value.lower()
    bits = letter_bits = 0.0
    letters = patterned = index = counting = counted = 0
    previous = _OTHER
    for position, (symbol, shape) in enumerate(
        zip(value.translate(SYMBOLS), value.translate(SHAPES), strict=True)
    ):
        index = index % ALPHABET_SIZE**2 * ALPHABET_SIZE + symbol
        if symbol:
            cost = min(spelling[index] / UNITS_PER_BIT, _MOST_LETTER_BITS)
            letter_bits += cost
            letters += 1
        elif shape == _DIGIT:
            cost = _DIGIT_BITS
        else:
            cost = _SEPARATOR_BITS if value[position] in b" -_./" else _SYMBOL_BITS
        if shape != previous and _OTHER not in (shape, previous) and (previous, shape) != (_UPPER, _LOWER):
            cost += _SWITCH_BITS
        if position >= 2:
            recent = lowered[position - 2 : position + 1]
            counting = counting + 1 if recent in _RUNS else 0
            if counting or lowered.find(recent) < position - 2:
                counted = max(counted, counting)
                cost = _EXPECTED_BITS
                patterned += 1
        bits += cost
        previous = shape
    return Surprise(bits, letter_bits / max(letters, 1), patterned / len(value), counted)
