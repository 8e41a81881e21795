"""Rewriting the strings of a MessagePack value, such as a LangGraph checkpoint, and nothing else."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from shield.redact.spans import splice

# Given a field's key (None for a key itself) and its bytes, gives the bytes to store.
Rewrite = Callable[[bytes | None, bytes], bytes]

SCALAR, STRING, BINARY, EXTENSION, ARRAY, MAP = range(6)
MAX_EXTENSION_DEPTH = 100

# By first byte: the kind, and how many bytes hold the length.
_SIZED = {
    **{0xC4 + step: (BINARY, 1 << step) for step in range(3)},
    **{0xC7 + step: (EXTENSION, 1 << step) for step in range(3)},
    **{0xD9 + step: (STRING, 1 << step) for step in range(3)},
    **{0xDC + step: (ARRAY, 2 << step) for step in range(2)},
    **{0xDE + step: (MAP, 2 << step) for step in range(2)},
}
# By first byte: the kind, and the length that it implies.
_FIXED = {
    **dict.fromkeys([*range(0x80), *range(0xE0, 0x100), 0xC0, 0xC2, 0xC3], (SCALAR, 0)),
    **{0x80 + size: (MAP, size) for size in range(16)},
    **{0x90 + size: (ARRAY, size) for size in range(16)},
    **{0xA0 + size: (STRING, size) for size in range(32)},
    **{0xCA + step: (SCALAR, 4 << step) for step in range(2)},
    **{first + step: (SCALAR, 1 << step) for first in (0xCC, 0xD0) for step in range(4)},
    **{0xD4 + step: (EXTENSION, 1 << step) for step in range(5)},
}
_FIRST_BYTE = {form: first for first, form in _SIZED.items()}

# Kind, start of the header, start and end of the content, and the key it is under (None for a key).
_Item = tuple[int, int, int, int, bytes | None]


def rewrite_msgpack(data: bytes, rewrite: Rewrite, depth: int = 0) -> bytes | None:
    """The value with its strings rewritten, or None if the data is not exactly one MessagePack value."""
    try:
        items = list(_items(data))
    except ValueError:
        return None
    edits = []
    for kind, header, start, end, key in items:
        old = data[start:end]
        new = None
        if kind == EXTENSION and depth < MAX_EXTENSION_DEPTH:
            new = rewrite_msgpack(old, rewrite, depth + 1)
        if new is None:
            new = rewrite(key, old)
        if new != old:
            extension_type = data[start - 1 : start] if kind == EXTENSION else b""
            edits.append((header, end, _header(kind, len(new)) + extension_type + new))
    return b"".join(splice(data, edits)) if edits else data


def _items(data: bytes) -> Iterator[_Item]:
    # Each open container: how many items are left, whether it is a map, and the key in force.
    counts, maps, keys = [1], [False], [b""]
    position = 0
    while counts:
        if not counts[-1]:
            del counts[-1], maps[-1], keys[-1]
            continue
        is_key = maps[-1] and counts[-1] % 2 == 0
        counts[-1] -= 1
        header = position
        kind, size, position = _read_header(data, position)
        if is_key:
            keys[-1] = data[position : position + size] if kind == STRING else b""
        if kind in (ARRAY, MAP):
            counts.append(size * 2 if kind == MAP else size)
            maps.append(kind == MAP)
            keys.append(keys[-1])
            continue
        if kind != SCALAR:
            yield kind, header, position, position + size, None if is_key else keys[-1]
        position += size
    if position != len(data):
        raise ValueError("not one whole value")


def _read_header(data: bytes, position: int) -> tuple[int, int, int]:
    """An item's kind and size, and where its content starts."""
    first = data[position] if position < len(data) else None
    position += 1
    if first in _FIXED:
        kind, size = _FIXED[first]
    elif first in _SIZED:
        kind, width = _SIZED[first]
        size = int.from_bytes(data[position : position + width])
        position += width
    else:
        raise ValueError("no item here")
    return kind, size, position + (kind == EXTENSION)


def _header(kind: int, size: int) -> bytes:
    width = next(width for width in (1, 2, 4) if size < 1 << 8 * width)
    return bytes((_FIRST_BYTE[kind, width],)) + size.to_bytes(width)
