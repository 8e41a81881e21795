"""Read an iterable of chunks like a forward-only file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

PIECE_SIZE = 64 * 1024

# A path and its content. Bytes that belong to no member, such as comments, have no path.
Member = tuple[str | None, Iterable[bytes]]


class Reader:
    """Hands out bounded pieces of a stream, and takes back what was read too early."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._pieces = (
            chunk[start : start + PIECE_SIZE]
            for chunk in chunks
            for start in range(0, len(chunk), PIECE_SIZE)
        )
        self._buffer = bytearray()

    def peek(self, size: int) -> bytes:
        """Return the next `size` bytes, fewer only at the end, without consuming them."""
        while len(self._buffer) < size and (piece := next(self._pieces, b"")):
            self._buffer += piece
        return bytes(self._buffer[:size])

    def read(self, size: int = PIECE_SIZE) -> bytes:
        data = self.peek(size)
        del self._buffer[:size]
        return data

    def unread(self, data: bytes) -> None:
        self._buffer[:0] = data

    def take(self, size: int) -> Iterator[bytes]:
        """Stream the next `size` bytes, fewer only at the end."""
        while size > 0 and (piece := self.read(min(size, PIECE_SIZE))):
            size -= len(piece)
            yield piece

    def until(self, marker: bytes) -> Iterator[bytes]:
        """Stream all that comes before `marker`, or before the end."""
        while self.peek(len(marker)) not in (marker, b""):
            found = self._buffer.find(marker)
            yield self.read(found if found >= 0 else max(1, len(self._buffer) - len(marker)))

    def rest(self) -> Iterator[bytes]:
        return iter(self.read, b"")


def drain(chunks: Iterable[bytes]) -> None:
    for _ in chunks:
        pass
