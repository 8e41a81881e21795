"""Rewrite UTF-16 and UTF-32 as UTF-8, without losing the ASCII that lies beside it.

Files mix encodings more often than one would think: PowerShell appends UTF-16 to ASCII files,
other shells do the reverse, and programs hold strings of both kinds.
"""

from __future__ import annotations

import codecs
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

_BLOCK_SIZE = 256 * 1024
_SAMPLE_SIZE = 4096

# UTF-32 LE comes first: its mark starts with that of UTF-16 LE.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf_32_le",
    codecs.BOM_UTF32_BE: "utf_32_be",
    codecs.BOM_UTF16_LE: "utf_16_le",
    codecs.BOM_UTF16_BE: "utf_16_be",
}

# A text's shape has `a` for each ASCII character, NUL for NUL and `?` for all else. Searching it
# for a literal is several times faster than searching a binary with a regular expression.
_SHAPE = bytes(
    0 if byte == 0 else ord("a" if 32 <= byte < 127 or byte in b"\t\n\r" else "?") for byte in range(256)
)
_WIDE_CHARACTERS = (b"a\0", b"a\0\0\0")
_SHORTEST_WIDE_RUN = 6
_NARROW_RUN = re.compile(rb"[ -~]{16,}")
# What ASCII turns into when it was written with another width or byte order.
_MISREAD = re.compile("\0|[{}]{{4}}".format("".join(chr(code << 8) for code in range(32, 127))))
_NARROW_WORD = re.compile(rb"[\w+/-]{4}")


def to_utf8(head: bytes, chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Yield the file that starts with `head` with its wide text as UTF-8, line for line."""
    encoding = _wide_encoding(head[:_SAMPLE_SIZE])
    if encoding is None:
        yield from map(_narrow, _blocks(chunks, b"\n"))
        return
    newline = "\n".encode(encoding)
    mark = "\ufeff".encode(encoding)
    for block in _blocks(chunks, newline):
        lines = block.removeprefix(mark).split(newline)
        yield b"\n".join([_decode_line(line, encoding) for line in lines])


def _wide_encoding(sample: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if sample.startswith(mark):
            return encoding
    if not _may_be_wide_text(sample):
        return None
    from charset_normalizer import from_bytes

    whole_characters = sample[: len(sample) // 4 * 4]
    best = from_bytes(whole_characters, cp_isolation=list(_MARKS.values())).best()
    return best.encoding if best else None


def _may_be_wide_text(sample: bytes) -> bool:
    """Structured binaries have rows of NULs, and compressed ones have no wide words."""
    shape = sample.translate(_SHAPE)
    return b"\0\0\0\0" not in shape and any(unit * 4 in shape for unit in _WIDE_CHARACTERS)


def _blocks(chunks: Iterable[bytes], newline: bytes) -> Iterator[bytes]:
    """Regroup a stream into blocks of bounded size that end at a line's end where there is one."""
    pending = bytearray()
    for chunk in chunks:
        for start in range(0, len(chunk), _BLOCK_SIZE):
            pending += chunk[start : start + _BLOCK_SIZE]
            if len(pending) >= 2 * _BLOCK_SIZE:
                last = pending.rfind(newline)
                cut = last + len(newline) if last >= 0 else _BLOCK_SIZE
                yield bytes(pending[:cut])
                del pending[:cut]
    if pending:
        yield bytes(pending)


def _decode_line(line: bytes, encoding: str) -> bytes:
    if any(map(_is_narrow_text, _NARROW_RUN.findall(line))):
        return _narrow(line)
    try:
        text = line.decode(encoding)
    except UnicodeDecodeError:
        return _narrow(line)
    return _narrow(line) if _MISREAD.search(text) else text.encode()


def _is_narrow_text(run: bytes) -> bool:
    """Japanese in UTF-16 is printable byte by byte too, but each kana holds a `0`."""
    return max(run[0::2].count(b"0"), run[1::2].count(b"0")) * 5 < len(run)


def _narrow(data: bytes) -> bytes:
    """Drop the NULs from runs of wide ASCII, of either byte order, and keep all other bytes."""
    # Every second byte of a run is NUL, so a glance at every fourth rules out compressed data.
    if not any(bytes(_SHORTEST_WIDE_RUN // 2) in data[lane::4] for lane in (0, 1)):
        return data
    for unit in _WIDE_CHARACTERS:
        data = _narrow_runs(data, unit)
    return data


def _narrow_runs(data: bytes, unit: bytes) -> bytes:
    shape = data.translate(_SHAPE)
    if b"a" not in shape:  # padding, which is slow to search
        return data
    opening = unit * _SHORTEST_WIDE_RUN
    width = len(unit)
    run = re.compile(b"(?:%s)+" % unit)
    pieces = []
    done = 0
    while (start := shape.find(opening, done)) >= 0 and (found := run.match(shape, start)):
        end = found.end()
        # A narrow word that touches the run keeps its last letter and the NUL that parts them.
        if start - done >= 4 and _NARROW_WORD.match(data, start - 4):
            start += width
        before = data[done:start]
        if done == 0 and before == unit[1:]:
            before = b""
        pieces += [before, data[start:end:width]]
        if _NARROW_WORD.match(data, end):
            pieces.append(b"\0")
        done = end
    return b"".join([*pieces, data[done:]])
