"""Decode runs of base64 and hex, wrapped or not, and map what is found back."""

from __future__ import annotations

import binascii
import re
from bisect import bisect_right
from itertools import accumulate

from shield.detect.encoded.matches import has_fixed_format, moved

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container, Iterator

    from shield.detect.encoded.matches import Find
    from shield.model import Match

    Span = tuple[int, int]

SHORTEST_TEXT = 18

# A text's shape has `a` for each printable ASCII byte, `^` for each control byte and `?` for the others.
_SHAPE = bytes(
    ord("a" if 32 <= byte < 127 or byte in b"\t\n\r" else "^" if byte < 128 else "?") for byte in range(256)
)
_TEXT = b"a" * SHORTEST_TEXT
_STRINGS_AS_LINES = bytes(byte if shape == ord("a") else ord("\n") for byte, shape in enumerate(_SHAPE))
_FROM_URL_SAFE = bytes.maketrans(b"-_", b"+/")
_HEX_DIGITS = b"0123456789ABCDEFabcdef"
_BASE64_DIGITS = _HEX_DIGITS + b"GHIJKLMNOPQRSTUVWXYZghijklmnopqrstuvwxyz+/-_"

# Between two lines of a wrapped run: a line break, which may be escaped or lie between string literals.
_BREAK = (
    rb"""(?:(?:\\+[rn]){1,2}(?:["'][ ,+]{0,3}\r?\n[ \t]*["']| *)"""
    rb"""|(?:["'][ +]{0,3}| ?\\| *)\r?\n[ \t]*(?:(?:\+ )?b?["'])?)"""
)
_SHORTEST_LINE = 16
_LONGEST_LINE = 200
_USUAL_WIDTHS = (60, 64, 72, 76)
# A trigger's hit ends at most this far past its run.
_OVERSHOOT = 8
_SOURCE_MAP = re.compile(rb'\{\s*"version": ?3,')
_CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----\s+MII[A-Za-z0-9+/\s]+=*\s*-----END")


class Encoding:
    """`run` matches a whole run; `part` each stretch of digits in it, as its first group."""

    def __init__(
        self, name: str, bits: int, members: bytes, run: bytes, part: bytes, decode: Callable[[bytes], bytes]
    ) -> None:
        self.name = name
        self.bits = bits
        self.group = 4 if bits == 6 else 2
        self.members = members
        self.run = re.compile(run)
        self.part = re.compile(part)
        self.decode = decode


def _wrapped(name: str, bits: int, digits: bytes, decode: Callable[[bytes], bytes]) -> Encoding:
    digit = b"[%s]" % re.escape(digits)
    next_line = rb"(?<=%s{%d})%s%s+(?![\w:(])" % (digit, _SHORTEST_LINE, _BREAK, digit)
    return Encoding(
        name, bits, digits, b"%s+(?:%s)*" % (digit, next_line), b"(%s+)%s?" % (digit, _BREAK), decode
    )


def _from_base64(digits: bytes) -> bytes:
    whole = digits[:-1] if len(digits) % 4 == 1 else digits
    return binascii.a2b_base64(whole.translate(_FROM_URL_SAFE) + b"==")


def _from_hex(digits: bytes) -> bytes:
    return binascii.a2b_hex(digits[: len(digits) // 2 * 2])


BASE64 = _wrapped("base64", 6, _BASE64_DIGITS, _from_base64)
HEX = _wrapped("hex", 4, _HEX_DIGITS, _from_hex)
SPACED_HEX = Encoding(
    "hex",
    4,
    _HEX_DIGITS + b"x ,:\t\r\n",
    rb"(?:0x)?[0-9A-Fa-f]{2}(?:[,:\s]+(?:0x)?[0-9A-Fa-f]{2}\b)*",
    rb"(?:0x)?([0-9A-Fa-f]{2})",
    _from_hex,
)


def outside_certificates(text: bytes, hits: list[int]) -> list[int]:
    """Certificates are public, and their names and addresses would have a whole bundle decoded."""
    edges = [edge for found in _CERTIFICATE.finditer(text) for edge in found.span()] if hits else []
    return [hit for hit in hits if bisect_right(edges, hit) % 2 == 0]


def _follows_text(text: bytes, hit: int) -> bool:
    """Whether the base64 before a hit truly is text: the trigger lets a little of any image through."""
    for words in BASE64.part.findall(text, max(hit - _LONGEST_LINE, 0), hit):
        if any(_TEXT in _from_base64(words[skip:]).translate(_SHAPE) for skip in range(4)):
            return True
    return False


def reveal_runs(
    text: bytes, hits: list[int], encoding: Encoding, find: Find, doubtful: Container[int] = ()
) -> Iterator[Match]:
    """The matches in the runs around the hits. A `doubtful` hit counts only if it follows encoded text."""
    for start, end in _runs(text, hits, encoding, doubtful):
        parts = [part.span(1) for part in encoding.part.finditer(text, start, end)]
        for block in [parts] if encoding is SPACED_HEX else _blocks(parts):
            yield from _reveal_block(text, block, encoding, find)
            if encoding is not SPACED_HEX and _may_be_list(block):
                for line in block:
                    yield from filter(has_fixed_format, _reveal_block(text, [line], encoding, find))


def _runs(text: bytes, hits: list[int], encoding: Encoding, doubtful: Container[int]) -> Iterator[Span]:
    """The runs that the hits lie in. No byte is passed twice."""
    done = 0
    for hit in hits:
        inside = hit - _OVERSHOOT
        if inside < done or (hit in doubtful and not _follows_text(text, hit)):
            continue
        line_start = done + len(text[done : max(inside, 0)].rstrip(encoding.members))
        for run in encoding.run.finditer(text, max(done, line_start - _LONGEST_LINE)):
            done = run.end()
            if done >= inside and done - run.start() >= SHORTEST_TEXT:
                yield run.span()
            if done >= hit:
                break


def _blocks(lines: list[Span]) -> Iterator[list[Span]]:
    """Group lines that wrapping can have made: of one width, but for a shorter first and last."""
    block: list[Span] = []
    for line in lines:
        if len(block) >= 2 and (_width(block[-1]) < _width(block[-2]) or _width(line) > _width(block[-1])):
            yield block
            block = []
        block.append(line)
    yield block


def _may_be_list(block: list[Span]) -> bool:
    """Whether each line may be a value of its own. The first of many may have been cut short."""
    return len(block) > 1 and _width(block[1 if len(block) > 2 else 0]) not in _USUAL_WIDTHS


def _width(line: Span) -> int:
    return line[1] - line[0]


def _reveal_block(text: bytes, block: list[Span], encoding: Encoding, find: Find) -> Iterator[Match]:
    """Try each alignment, since a run may start with a word or a path that is no part of the encoding."""
    digits = b"".join([text[start:end] for start, end in block])
    in_jwt = text.endswith(b".", 0, block[0][0]) or text.startswith(b".ey", block[-1][1])
    for skip in range(encoding.group):
        found = list(_find_in(encoding.decode(digits[skip:]), find, guesses=not in_jwt))
        offsets = list(accumulate(map(_width, block), initial=0)) if found else []
        for match, first_byte, end_byte in found:
            start = _position(block, offsets, skip + first_byte * 8 // encoding.bits)
            end = _position(block, offsets, skip + (end_byte * 8 - 1) // encoding.bits) + 1
            if encoding is BASE64:
                end += 2 if text.startswith(b"==", end) else text.startswith(b"=", end)
            yield moved(match, start, end, encoding.name)


def _position(block: list[Span], offsets: list[int], digit: int) -> int:
    line = bisect_right(offsets, digit) - 1
    return block[line][0] + digit - offsets[line]


def _find_in(data: bytes, find: Find, guesses: bool) -> Iterator[tuple[Match, int, int]]:
    """Matches in decoded bytes, which may be text, UTF-16 or gzip, each with its span in those bytes.

    Binary data, source maps and JWTs are full of ids that look like secrets: only fixed formats count there.
    """
    if data.startswith(b"\x1f\x8b\x08"):
        from shield.detect.encoded.gzipped import find_in_gzip

        yield from ((match, 0, len(data)) for match in find_in_gzip(data, find))
        return
    views = [(data, 0, 1)]
    if b"\0" in data:
        views += [(data[lane::2], lane, 2) for lane in (0, 1) if bytes(SHORTEST_TEXT) in data[1 - lane :: 2]]
    for view, offset, step in views:
        shape = view.translate(_SHAPE)
        if _TEXT not in shape:
            continue
        is_text = shape.count(b"^") * 20 < len(shape)
        may_guess = guesses and is_text and not _SOURCE_MAP.match(view)
        for match in find(view if is_text else view.translate(_STRINGS_AS_LINES)):
            if may_guess or has_fixed_format(match):
                yield match, offset + match.start * step, min(offset + match.end * step, len(data))
