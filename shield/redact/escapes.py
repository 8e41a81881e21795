"""What the text at one position may stand for, under any nesting of backslash, percent and HTML escapes.

Decoding a whole text would have to choose one reading, and a secret may itself contain `%41` or `\\n`.
Here every reading is offered, and the secret being matched picks the one that fits.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    # The bytes that are meant, and where their spelling ends.
    Reading = tuple[bytes, int]

INTRODUCERS = b"\\%&"
# The longest spelling of one character. It bounds the work at each position.
MAX_ESCAPE = 64

CONTROLS = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"b": b"\b", b"f": b"\f", b"v": b"\v", b"a": b"\a"}
CONTROLS |= {b"e": b"\x1b", b"E": b"\x1b"}
_DIGITS = {8: b"01234567", 10: b"0123456789", 16: b"0123456789abcdefABCDEF"}
_ENTITIES = {b"amp": "&", b"lt": "<", b"gt": ">", b"quot": '"', b"apos": "'"}
_LONGEST_ENTITY = 10


def readings(text: bytes, position: int, limit: int | None = None) -> list[Reading]:
    """The byte itself, then each thing that an escape starting here could mean."""
    if limit is None:
        limit = min(position + MAX_ESCAPE, len(text))
    if position >= limit:
        return []
    found = [(text[position : position + 1], position + 1)]
    for meaning, end in found:  # grows as it goes: `%255C` reads as `%`, then `%` again, then `\`
        if meaning == b"%":
            found += _after_percent(text, end, limit)
        elif meaning == b"\\":
            found += _after_backslash(text, end, limit)
        elif meaning == b"&":
            found += _after_ampersand(text, end, limit)
    return found


def _number(digits: bytes, base: int) -> int | None:
    return int(digits, base) if digits and not digits.strip(_DIGITS[base]) else None


def _byte(text: bytes, position: int, width: int, base: int, limit: int) -> Iterator[Reading]:
    end = position + width
    if end <= limit and (code := _number(text[position:end], base)) is not None and code < 256:
        yield bytes((code,)), end


def _character(code: int | None, end: int) -> Iterator[Reading]:
    if code is not None and code < 0x110000:
        yield chr(code).encode("utf-8", "surrogatepass"), end


def _byte_or_character(text: bytes, position: int, limit: int) -> Iterator[Reading]:
    """Two hex digits: a byte of UTF-8, or a character of Latin-1."""
    for byte, end in _byte(text, position, 2, 16, limit):
        yield byte, end
        if not byte.isascii():
            yield from _character(byte[0], end)


def _after_percent(text: bytes, position: int, limit: int) -> Iterator[Reading]:
    if text.startswith(b"u", position):  # JavaScript's `escape`
        return _after_backslash(text, position, limit)
    return _byte_or_character(text, position, limit)


def _after_backslash(text: bytes, position: int, limit: int) -> Iterator[Reading]:
    """Escapes made of letters and digits. A backslash before punctuation is skipped by the matcher."""
    letter = text[position : position + 1]
    if letter in CONTROLS:
        yield CONTROLS[letter], position + 1
    elif text.startswith((b"x{", b"u{"), position):  # Perl; Rust, Ruby and Swift
        digits = _word(text, position + 2)
        if text.startswith(b"}", end := position + 2 + len(digits)):
            yield from _character(_number(digits, 16), end + 1)
    elif letter == b"x":
        yield from _byte_or_character(text, position + 1, limit)
    elif letter == b"U" and position + 9 <= limit:
        yield from _character(_number(text[position + 1 : position + 9], 16), position + 9)
    elif letter == b"u" and position + 5 <= limit:
        code = _number(text[position + 1 : position + 5], 16)
        if code is not None and 0xD800 <= code < 0xDC00:
            yield from _surrogate_pair(text, code, position + 5, limit)
        elif code is not None and 0xDC80 <= code < 0xDD00:  # how Python spells an undecodable byte
            yield bytes((code & 0xFF,)), position + 5
        yield from _character(code, position + 5)
    elif letter.isdigit():
        for width in (3, 2, 1):
            yield from _byte(text, position, width, 8, limit)


def _surrogate_pair(text: bytes, high: int, position: int, limit: int) -> Iterator[Reading]:
    letter = text.find(b"u", position, limit)
    for _ in range(2):  # the backslash between the halves may itself be spelled \u005c
        low = _number(text[letter + 1 : letter + 5], 16) if letter > 0 else None
        if low is not None and 0xDC00 <= low < 0xE000:
            yield from _character(0x10000 + (high - 0xD800) * 0x400 + low - 0xDC00, letter + 5)
            return
        letter = text.find(b"u", max(letter + 1, position), limit)


def _after_ampersand(text: bytes, position: int, limit: int) -> Iterator[Reading]:
    if name := _word(text, position):
        if character := _ENTITIES.get(name) or _rare_entity(name, text, position + len(name)):
            for end in _ends_of(b";", text, position + len(name), limit):
                yield character.encode(), end
        return
    for start in _ends_of(b"#", text, position, limit):
        digits = _word(text, start)
        code = _number(digits[1:], 16) if digits[:1] in b"xX" else _number(digits, 10)
        for end in _ends_of(b";", text, start + len(digits), limit):
            yield from _character(code, end)


def _rare_entity(name: bytes, text: bytes, end: int) -> str | None:
    if text[end : end + 1] not in (b";", b"%", b"\\"):
        return None
    from html.entities import html5

    return html5.get(name.decode() + ";")


def _word(text: bytes, position: int) -> bytes:
    end = position
    while end < position + _LONGEST_ENTITY and text[end : end + 1].isalnum():
        end += 1
    return text[position:end]


def _ends_of(character: bytes, text: bytes, position: int, limit: int) -> list[int]:
    """Where a spelling of an entity's `#` or `;` ends."""
    while found := readings(text, position, limit):
        ends = [end for meaning, end in found if meaning == character]
        backslashes = [end for meaning, end in found if meaning == b"\\"]
        if ends or not backslashes:
            return ends
        position = backslashes[-1]
    return []
