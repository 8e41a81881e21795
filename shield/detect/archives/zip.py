"""Read a zip file front to back.

`zipfile` starts from the index at the end, so it would need the whole file in memory or on disk,
and it sees nothing of a truncated file, nor members that the index leaves out.
The layout is that of PKWARE's APPNOTE.TXT, section 4.3.
"""

from __future__ import annotations

import struct
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from shield.detect.archives.compression import DECOMPRESSORS, expand
from shield.detect.archives.ledger import Ledger
from shield.detect.archives.reader import Member, Reader, drain

_MEMBER_MARK = b"PK\x03\x04"
_DESCRIPTOR_MARK = b"PK\x07\x08"
_END_MARK = b"PK\x05\x06"
_HEADER = struct.Struct("<6xHH4xIIIHH")
_END_RECORD_SIZE = 22
_END_REACH = _END_RECORD_SIZE + 0xFFFF  # a comment may follow it
_ZIP64_FIELD, _ZIP64_SIZE = 1, 0xFFFFFFFF
_ENCRYPTED, _LZMA_END_MARKED, _SIZES_FOLLOW = 0x1, 0x2, 0x8
_STORED, _LZMA = 0, 14
_COMPRESSED = {8: "deflate", 12: "bzip2", _LZMA: "xz", 95: "xz"}


class _Header(NamedTuple):
    name: str
    flags: int
    method: int
    checksum: int
    packed_size: int
    size: int


def zip_members(path: str, reader: Reader, ledger: Ledger) -> Iterator[Member]:
    """Yield each member, and what lies around the members."""
    count = 0
    tail = bytearray()
    while reader.peek(1):
        if reader.peek(len(_MEMBER_MARK)) != _MEMBER_MARK:
            yield None, _keeping_tail(reader.until(_MEMBER_MARK), tail)
            continue
        ledger.count_member()
        count += 1
        tail.clear()
        header = _read_header(reader)
        if header is None:
            break
        member = f"{path}!{header.name}"
        yield member, _content(member, header, reader, ledger)
    if not _index_agrees(tail, count):
        ledger.report_damage(path)


def _read_header(reader: Reader) -> _Header | None:
    fixed = reader.read(_HEADER.size)
    if len(fixed) < _HEADER.size:
        return None
    flags, method, checksum, packed_size, size, name_size, extra_size = _HEADER.unpack(fixed)
    name = reader.read(name_size).decode(errors="replace")
    extra = reader.read(extra_size)
    if packed_size == _ZIP64_SIZE:
        packed_size = _zip64_packed_size(extra)
    return _Header(name, flags, method, checksum, packed_size, size)


def _zip64_packed_size(extra: bytes) -> int:
    offset = 0
    while offset + 4 <= len(extra):
        field, size = struct.unpack_from("<HH", extra, offset)
        if field == _ZIP64_FIELD:
            return int.from_bytes(extra[offset + 12 : offset + 20], "little")
        offset += 4 + size
    return 0


def _content(path: str, header: _Header, reader: Reader, ledger: Ledger) -> Iterator[bytes]:
    sizes_follow = header.flags & _SIZES_FOLLOW
    compressed = header.method in _COMPRESSED and not header.flags & _ENCRYPTED
    packed = _until_descriptor(reader) if sizes_follow else reader.take(header.packed_size)
    if compressed and sizes_follow:
        packed = iter(())  # the compressed stream marks its own end
        chunks = _expand(path, header, reader, ledger)
    elif compressed:
        chunks = _expand(path, header, Reader(packed), ledger)
    else:
        chunks = packed
        if header.flags & _ENCRYPTED:
            ledger.report(path, "archive member is encrypted")
        elif header.method != _STORED:
            ledger.report(path, f"zip compression method {header.method} is not supported")

    checksum = 0
    for chunk in chunks:
        checksum = zlib.crc32(chunk, checksum)
        yield chunk
    drain(packed)
    if checksum != (_read_descriptor(reader) if sizes_follow else header.checksum):
        ledger.report_damage(path)


def _expand(path: str, header: _Header, reader: Reader, ledger: Ledger) -> Iterator[bytes]:
    if header.method == _LZMA:
        # Turn zip's preamble (version, length, five bytes of properties) into that of a .lzma file.
        size = b"\xff" * 8 if header.flags & _LZMA_END_MARKED else header.size.to_bytes(8, "little")
        reader.unread(reader.read(9)[4:] + size)
    return expand(path, DECOMPRESSORS[_COMPRESSED[header.method]](), reader, ledger)


def _until_descriptor(reader: Reader) -> Iterator[bytes]:
    """Stream a member of unknown size: it ends at a descriptor that gives the size so far."""
    size = 0
    while True:
        for piece in reader.until(_DESCRIPTOR_MARK):
            size += len(piece)
            yield piece
        descriptor = reader.peek(12)
        if not descriptor or descriptor[8:] == (size & 0xFFFFFFFF).to_bytes(4, "little"):
            return
        size += len(_DESCRIPTOR_MARK)
        yield reader.read(len(_DESCRIPTOR_MARK))


def _read_descriptor(reader: Reader) -> int:
    """Consume a descriptor, of 32-bit or 64-bit sizes, and return its checksum."""
    if reader.peek(len(_DESCRIPTOR_MARK)) == _DESCRIPTOR_MARK:
        reader.read(len(_DESCRIPTOR_MARK))
    descriptor = reader.read(12)
    if reader.peek(2) != b"PK" and reader.peek(10)[8:] == b"PK":
        reader.read(8)
    return int.from_bytes(descriptor[:4], "little")


def _keeping_tail(chunks: Iterable[bytes], tail: bytearray) -> Iterator[bytes]:
    for chunk in chunks:
        tail += chunk
        del tail[:-_END_REACH]
        yield chunk


def _index_agrees(tail: bytearray, count: int) -> bool:
    """Whether the file ends in an index that lists no more members than were read."""
    start = tail.rfind(_END_MARK)
    if start < 0 or len(tail) - start < _END_RECORD_SIZE:
        return False
    listed = int.from_bytes(tail[start + 10 : start + 12], "little")
    return listed <= count or listed == 0xFFFF
