"""Turn a file, whatever its form, into streams of bytes that the rules can read."""

from __future__ import annotations

from itertools import chain

from shield.model import WARN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

HEAD_SIZE = 64 * 1024

_WIDE_MARKS = (b"\xff\xfe", b"\xfe\xff")
_SIGNATURES = {
    b"PK\x03\x04": "zip",
    b"PK\x07\x08PK\x03\x04": "zip",
    b"\x1f\x8b\x08": "gzip",
    b"\xfd7zXZ\x00": "xz",
    b"\x28\xb5\x2f\xfd": "Zstandard",
    b"\x04\x22\x4d\x18": "LZ4",
    b"7z\xbc\xaf\x27\x1c": "7z",
    b"Rar!\x1a\x07": "RAR",
    **{b"BZh%d1AY&SY" % level: "bzip2" for level in range(1, 10)},
}
_ANY_SIGNATURE = tuple(_SIGNATURES)
# Executable jars and Python zip applications, Java modules, browser extensions.
_ZIP_PREAMBLES = (b"#!", b"JM\x01\x00", b"Cr24")


class Part:
    """A readable stream of a file or, with `problem` set, word of what could not be read."""

    __slots__ = ("chunks", "level", "path", "problem")

    def __init__(
        self,
        path: str,
        chunks: Iterable[bytes] = (),
        problem: str | None = None,
        level: str = WARN,
    ) -> None:
        self.path = path
        self.chunks = chunks
        self.problem = problem
        self.level = level


def is_plain(head: bytes) -> bool:
    """Whether `unpack` would leave these first bytes of a file as they are.

    Pass all that is at hand: UTF-16 can be appended to a file that starts as ASCII.
    """
    return b"\0" not in head and not head.startswith(_WIDE_MARKS) and not archive_format(head)


def unpack(path: str, chunks: Iterable[bytes]) -> Iterator[Part]:
    """Yield a file's readable parts. Read each part's chunks before asking for the next part."""
    head, chunks = peek(chunks)
    if archive_format(head):
        from shield.detect.archives.walk import walk

        yield from walk(path, chunks)
    else:
        yield Part(path, as_text(head, chunks))


def archive_format(head: bytes) -> str | None:
    """Name the archive or compression format of a file that starts with `head`."""
    if head.startswith((b"ustar\x00", b"ustar  \x00"), 257):
        return "tar"
    if head.startswith(_ANY_SIGNATURE):
        return next(name for mark, name in _SIGNATURES.items() if head.startswith(mark))
    if head.startswith(_ZIP_PREAMBLES) and head.find(b"PK\x03\x04", 0, HEAD_SIZE) >= 0:
        return "zip"
    return None


def peek(chunks: Iterable[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """Return a stream's first bytes, and the whole stream."""
    rest = iter(chunks)
    first = []
    size = 0
    for chunk in rest:
        first.append(chunk)
        size += len(chunk)
        if size >= HEAD_SIZE:
            break
    return b"".join(first)[:HEAD_SIZE], chain(first, rest)


def as_text(head: bytes, chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Pass chunks through until one shows that the file may hold UTF-16 or UTF-32."""
    for chunk in chunks:
        if b"\0" in chunk or not is_plain(head):
            from shield.detect.wide import to_utf8

            yield from to_utf8(head, chain([chunk], chunks))
            return
        yield chunk
