"""Read a tar file front to back.

`tarfile` parses each header. Its own loop is not used: that takes a damaged header for the end of
the archive, reads extended headers of any size into memory, and keeps every header it has seen.
"""

from __future__ import annotations

import re
import tarfile
from collections.abc import Iterator

from shield.detect.archives.ledger import Ledger
from shield.detect.archives.reader import Member, Reader

_BLOCK = tarfile.BLOCKSIZE
_EXTENDED_HEADER_REACH = 64 * 1024
_PAX_RECORD = re.compile(rb"^\d+ (?:GNU\.sparse\.)?(path|name|size)=(.*)$", re.MULTILINE)
_PAX_TYPES = (tarfile.XHDTYPE, tarfile.SOLARIS_XHDTYPE)
_METADATA_TYPES = (*_PAX_TYPES, tarfile.XGLTYPE, tarfile.GNUTYPE_LONGNAME, tarfile.GNUTYPE_LONGLINK)
# Where a GNU sparse header, and each block that continues it, says that another block follows.
_SPARSE_HEADER_CONTINUES, _SPARSE_BLOCK_CONTINUES = 482, 504


def tar_members(path: str, reader: Reader, ledger: Ledger) -> Iterator[Member]:
    """Yield each file, and all else that holds data."""
    overrides: dict[bytes, bytes] = {}
    ended = False
    while block := reader.read(_BLOCK):
        if not block.strip(b"\0"):
            ended = True
            _skip_empty_blocks(reader)
            continue
        ended = False
        header = _parse(block)
        if header is None:
            reader.unread(block)
            yield None, reader.rest()
            break
        ledger.count_member()
        size = header.size
        if header.type in _METADATA_TYPES:
            overrides |= _overrides(header, reader.peek(min(size, _EXTENDED_HEADER_REACH)))
            yield None, reader.take(size)
        else:
            name = overrides.get(b"name") or overrides.get(b"path") or b""
            size = _content_size(header, overrides.get(b"size", b""))
            overrides = {}
            if header.type == tarfile.GNUTYPE_SPARSE:
                _skip_sparse_map(block, reader)
            member = (name.decode(errors="replace") or header.name).removeprefix("./")
            yield f"{path}!{member}", reader.take(size)
        reader.read(-size % _BLOCK)
    if not ended:
        ledger.report_damage(path)


def _parse(block: bytes) -> tarfile.TarInfo | None:
    try:
        header = tarfile.TarInfo.frombuf(block, "utf-8", "replace")
    except tarfile.HeaderError:
        return None
    return header if header.size >= 0 else None


def _overrides(header: tarfile.TarInfo, data: bytes) -> dict[bytes, bytes]:
    """What an extended header says about the member after it."""
    if header.type == tarfile.GNUTYPE_LONGNAME:
        return {b"path": data.rstrip(b"\0")}
    return dict(_PAX_RECORD.findall(data)) if header.type in _PAX_TYPES else {}


def _content_size(header: tarfile.TarInfo, pax_size: bytes) -> int:
    if header.isdir() or header.islnk() or header.issym() or header.isdev():
        return 0
    return int(pax_size) if pax_size.isdigit() and len(pax_size) < 20 else header.size


def _skip_sparse_map(header: bytes, reader: Reader) -> None:
    continues = header[_SPARSE_HEADER_CONTINUES]
    while continues and len(block := reader.read(_BLOCK)) == _BLOCK:
        continues = block[_SPARSE_BLOCK_CONTINUES]


def _skip_empty_blocks(reader: Reader) -> None:
    data = reader.read()
    zeros = len(data) - len(data.lstrip(b"\0"))
    reader.unread(data[zeros - zeros % _BLOCK :])
