"""The forms of a configured value (itself, base64, hex), and the anchors that find them quickly.

Escaping changes punctuation and leaves letters and digits alone. So a distinctive run of those is in
every spelling of a form, and one literal search for such anchors finds all the places worth a closer look.
"""

from __future__ import annotations

import binascii

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterator

    # Lower-case bytes to search for, and their offset in the form's text.
    Anchor = tuple[bytes, int]

PLAIN, BASE64, HEX = range(3)

_ANCHOR_SIZE = 16
# After this many bytes, the first byte of any escape is rare enough to end an anchor.
_TELLING = 2
# How far into a form anchors are sought. A match is traced back from its anchor, so this bounds that work.
ANCHOR_REACH = 128
_DECODABLE_SIZE = 28
_PRINTABLE = bytes(range(32, 127))
_ALPHANUMERIC = bytes(code if bytes((code,)).isalnum() else 32 for code in range(256))
# Encoders write these twice, or add quotes around them.
DOUBLED = b"$'\"%{}`"


class Form:
    """`text` is what to match. In base64, `lead` characters of the same group of four come before it.

    The last of those holds a few bits of the value, so a stream keeps it back with the rest.
    """

    __slots__ = ("name", "kind", "text", "value", "lead", "ragged")

    def __init__(
        self, name: str, kind: int, text: bytes, value: bytes, lead: int = 0, ragged: bool = False
    ) -> None:
        self.name = name
        self.kind = kind
        self.text = text
        self.value = value
        self.lead = lead
        self.ragged = ragged  # the character after `text` holds the value's last bits


def forms_of(name: str, value: bytes) -> Iterator[Form]:
    # One space stands for any white space, so that a reflowed value still matches.
    yield Form(name, PLAIN, b" ".join(value.split()), value)
    yield Form(name, HEX, binascii.hexlify(value), value)
    for shift, lead in enumerate((0, 2, 3)):
        encoded = binascii.b2a_base64(bytes(shift) + value, newline=False)
        whole, rest = divmod((shift + len(value)) * 8, 6)
        yield Form(name, BASE64, encoded[lead:whole], value, lead, rest > 0)


def anchors_of(form: Form, taken: Container[bytes]) -> list[Anchor]:
    """Literals of which every spelling of the form holds one. Those not `taken` are preferred."""
    if form.kind != PLAIN:
        return _last_anchor(form, taken) or _neighbouring_anchors(form.text, taken)
    runs = sorted(_runs(form.text[:ANCHOR_REACH]), key=lambda run: -_rarity(run[0]))
    for run, offset in runs:
        if _rarity(run) < 20:
            break
        last = max(len(run) - _ANCHOR_SIZE, 0)
        for start in (*range(0, last, _ANCHOR_SIZE // 2), last):
            anchor = run[start : start + _ANCHOR_SIZE].lower()
            if anchor not in taken and (start == last or _is_varied(anchor)):
                return [(anchor, offset + start)]
    # A common word is rare enough with what follows it, so the last one is the last choice.
    followed = [(run, offset) for run, offset in runs if 1 < len(run) < len(form.text) - offset]
    return _branching_anchors(form.text, (followed or runs or [(b"", 0)])[0][1])


def _is_varied(anchor: bytes) -> bool:
    """A repeated character would match at each position of padding or a ruled line."""
    return bool(anchor.strip(anchor[:1]))


def _runs(text: bytes) -> Iterator[Anchor]:
    offset = 0
    for run in text.translate(_ALPHANUMERIC).split(b" "):
        if run:
            yield run, offset
        offset += len(run) + 1


def _rarity(run: bytes) -> int:
    """A rough count of bits: words and numbers are far more common in text than mixtures are."""
    ordinary = run.isdigit() or (run.isalpha() and (run.isupper() or run[1:].islower()))
    return len(run) * (2 if ordinary else 4)


def _last_anchor(form: Form, taken: Container[bytes]) -> list[Anchor]:
    """One anchor at the end, which halves the cost of compiling.

    If a line break falls inside it, enough of a long, printable value lies before the break for the
    detector to see encoded text there, and to hand it back decoded.
    """
    size = 12 if form.kind == HEX else 8
    start = min(len(form.text), ANCHOR_REACH) - size
    anchor = form.text[start : start + size].lower()
    decodable = len(form.value) >= _DECODABLE_SIZE and not form.value.translate(None, _PRINTABLE)
    return [(anchor, start)] if decodable and anchor.isalnum() and anchor not in taken else []


def _neighbouring_anchors(text: bytes, taken: Container[bytes]) -> list[Anchor]:
    """Two anchors close together, since a line break may fall inside one."""
    size = min(_ANCHOR_SIZE, max(len(text) // 2, 4))
    last = min(len(text), ANCHOR_REACH) - size
    anchors: list[Anchor] = []
    for second in range(last, min(size, last) - 1, -size):
        anchors = [_longest_run(text, start, size) for start in (max(second - size, 0), second)]
        if not any(anchor in taken or len(anchor) < 4 for anchor, _ in anchors):
            break
    return anchors


def _longest_run(text: bytes, start: int, size: int) -> Anchor:
    piece = text[start : start + size]
    if piece.isalnum():
        return piece.lower(), start
    run, offset = max(_runs(piece), key=lambda found: len(found[0]), default=(piece, 0))
    return run.lower(), start + offset


def _branching_anchors(text: bytes, offset: int) -> list[Anchor]:
    """For a value with no distinctive run: a stretch as it is, and cut short at each possible escape."""
    stretch = text[offset : offset + _ANCHOR_SIZE]
    anchors = set()
    for index, byte in enumerate(stretch):
        # Nothing to escape here, or not the start of a character.
        if _ALPHANUMERIC[byte] != 32 or (0x80 <= byte < 0xC0 and stretch[index - 1 : index] >= b"\x80"):
            continue
        known, rest = stretch[:index], text[offset + index :]
        anchors |= {known + start for start in _other_starts(rest, exact=index < _TELLING)}
        if index >= _TELLING and byte in DOUBLED:
            stretch = stretch[: index + 1]
            break
    return [(anchor.lower(), offset) for anchor in anchors | {stretch}]


def _other_starts(rest: bytes, exact: bool) -> list[bytes]:
    """How `rest` may begin when its first character is not simply itself."""
    first = rest[:1]
    starts = _escape_starts(rest) if exact else [b"\\", b"%", b"&"]
    if first == b" ":
        joined = rest[1:4] if rest[1:4].isalnum() else rest[1:2]
        blanks = [b"+", b"\t", b"\n", b"\r", b"\v", b"\f", b"\\", b"%", b"&"]
        return [*blanks, joined, b"  ", *(first + blank for blank in blanks)]
    if first in DOUBLED:
        return [*starts, *(first + extra for extra in (first, b"\\", b'"', b"%", b"&"))]
    return starts


def _escape_starts(rest: bytes) -> list[bytes]:
    """A bare backslash, percent sign or ampersand would match all over ordinary text."""
    character = rest[:4].decode("utf-8", "surrogateescape")[0]
    encoded = character.encode("utf-8", "surrogateescape")
    unit = character.encode("utf-16-be", "surrogatepass")[:2].hex().encode()
    after_backslash = [
        rest[:1],
        b"u" + unit,
        b"u%08x" % ord(character),
        b"%",
        b"&",
        b"u0025",
        b"u0026",
        b"u005c",
    ]
    after_backslash += [b"x%02x" % rest[0], b"x%02x" % (ord(character) & 0xFF), b"%03o" % rest[0]]
    after_backslash += [b"a", b"b", b"e", b"%o" % rest[0]] if rest[0] < 32 else []
    after_backslash += [b"x{", b"u{"] if rest[0] >= 0x80 else []
    return [
        *(backslashes + tail for backslashes in (b"\\", b"\\\\") for tail in after_backslash),
        *(b"\\\\\\", b"".join(b"%%%02x" % byte for byte in encoded), b"%25", b"%5c", b"%26"),
        b"%%%02x" % ord(character) if ord(character) < 0x100 else b"%u" + unit,
        *(b"&" + bytes((letter,)) for letter in b"#%\\abcdefghijklmnopqrstuvwxyz"),
    ]
