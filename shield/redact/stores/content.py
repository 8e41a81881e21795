"""A file's bytes, read as they are asked for."""

from __future__ import annotations

import os
from typing import BinaryIO

_BLOCK = 16 << 10


class Content:
    """Slices and searches like `bytes`.

    A memory map would count the whole file as this process's memory, and end it if the file were truncated.
    """

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._size = os.fstat(file.fileno()).st_size
        self._base, self._bytes = -1, b""

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, part: slice) -> bytes:
        start, end, _ = part.indices(self._size)
        base = start - start % _BLOCK
        if end > base + _BLOCK:
            return self._read(start, end - start)
        return self._block(base)[start - base : max(end - base, 0)]

    def find(self, byte: bytes, start: int = 0) -> int:
        for base in range(start - start % _BLOCK, self._size, _BLOCK):
            if (found := self._block(base).find(byte, max(start - base, 0))) >= 0:
                return base + found
        return -1

    def rfind(self, byte: bytes, start: int, end: int) -> int:
        for base in range(end - end % _BLOCK, start - _BLOCK, -_BLOCK):
            if (found := self._block(base).rfind(byte, max(start - base, 0), end - base)) >= 0:
                return base + found
        return -1

    def _block(self, base: int) -> bytes:
        """The latest block is kept, since secrets may lie close together."""
        if base != self._base:
            self._base, self._bytes = base, self._read(base, min(_BLOCK, self._size - base))
        return self._bytes

    def _read(self, start: int, size: int) -> bytes:
        self._file.seek(start)
        return self._file.read(size)
