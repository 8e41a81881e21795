"""Expand deflate, gzip, bzip2 and xz streams a bounded piece at a time."""

from __future__ import annotations

import bz2
import lzma
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from typing import Protocol

from shield.detect.archives.ledger import MAX_DICTIONARY_MB, Ledger, LimitError
from shield.detect.archives.reader import Reader
from shield.detect.unpack import archive_format

_INPUT_SIZE = 16 * 1024
_OUTPUT_SIZE = 256 * 1024
_SIGNATURE_SIZE = 10


class Decompressor(Protocol):
    @property
    def eof(self) -> bool: ...
    @property
    def needs_input(self) -> bool: ...
    @property
    def unused_data(self) -> bytes: ...
    def decompress(self, data: bytes, max_length: int) -> bytes: ...


class Inflater:
    """zlib behind the interface that bz2 and lzma share."""

    def __init__(self, window_bits: int) -> None:
        self._zlib = zlib.decompressobj(window_bits)
        self._error: zlib.error | None = None
        self.eof = False
        self.needs_input = True
        self.unused_data = b""

    def decompress(self, data: bytes, max_length: int) -> bytes:
        if self._error:
            raise self._error
        data = self._zlib.unconsumed_tail + data
        before = self._zlib.copy()
        try:
            output = self._zlib.decompress(data, max_length)
        except zlib.error as error:
            # zlib drops the output of a call that fails, so replay it up to the damage.
            self._error, self.needs_input = error, False
            salvaged = bytearray()
            with suppress(zlib.error):
                for offset in range(len(data)):
                    salvaged += before.decompress(data[offset : offset + 1])
            return bytes(salvaged)
        self.eof = self._zlib.eof
        self.needs_input = len(output) < max_length
        self.unused_data = self._zlib.unused_data
        return output


DECOMPRESSORS: dict[str, Callable[[], Decompressor]] = {
    "deflate": lambda: Inflater(-zlib.MAX_WBITS),
    "gzip": lambda: Inflater(16 + zlib.MAX_WBITS),
    "bzip2": bz2.BZ2Decompressor,
    "xz": lambda: lzma.LZMADecompressor(memlimit=MAX_DICTIONARY_MB << 20),
}


def expand_file(path: str, kind: str, reader: Reader, ledger: Ledger) -> Iterator[bytes]:
    """Expand streams of one kind for as long as they follow each other, as `zcat` does."""
    while archive_format(reader.peek(_SIGNATURE_SIZE)) == kind:
        if not (yield from expand(path, DECOMPRESSORS[kind](), reader, ledger)):
            return
        while reader.peek(1) == b"\0":
            reader.unread(reader.read().lstrip(b"\0"))


def expand(path: str, codec: Decompressor, reader: Reader, ledger: Ledger) -> Generator[bytes, None, bool]:
    """Expand one stream, leave the reader just after it, and return whether it was whole."""
    last_input = b""
    while not codec.eof:
        data = b""
        if codec.needs_input:
            if not (data := reader.read(_INPUT_SIZE)):
                break
            last_input = data
        try:
            output = codec.decompress(data, _OUTPUT_SIZE)
        except (zlib.error, lzma.LZMAError, OSError) as error:
            if "limit" in str(error):  # lzma has one exception type for every failure
                problem = f"archive needs more than the limit of {MAX_DICTIONARY_MB} MB to expand"
                raise LimitError(problem) from None
            break
        ledger.count_expanded(len(output))
        if output:
            yield output
    if not codec.eof:
        ledger.report_damage(path)
    # Input that holds damage goes back, to be read as it is: the next member may start in it.
    reader.unread(codec.unused_data if codec.eof else last_input)
    return codec.eof
