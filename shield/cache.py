"""A per-user store for what is slow to parse or compile. Losing it costs time and nothing else."""

from __future__ import annotations

import marshal
import os
import sys
import zlib

from shield import places
from shield.files import write_atomically

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    Value = TypeVar("Value")

_CHECKSUM_SIZE = 4
# Each installation has its own folder, so that two of them do not keep evicting each other.
_INSTALLATION = f"{zlib.crc32(os.fsencode(places.PACKAGE + sys.version)):08x}"
_data_files: dict[str, dict[str, Any]] = {}


def cached(name: str, key: str, build: Callable[[], Value], refresh: bool = False) -> Value:
    """The value stored as `name` if it is whole and was built for `key`; else build and store it."""
    path = os.path.join(places.cache_dir(), _INSTALLATION, name)
    value: Value
    try:
        with open(path, "rb") as file:
            checksum, body = file.read(_CHECKSUM_SIZE), file.read()
        if not refresh and checksum == _checksum(body):
            stored_key, value = marshal.loads(body)
            if stored_key == key:
                return value
    except (OSError, ValueError, EOFError, TypeError):
        pass
    value = build()
    body = marshal.dumps((key, value))  # type: ignore[arg-type]
    try:
        os.makedirs(places.cache_dir(), mode=0o700, exist_ok=True)
        write_atomically(path, _checksum(body) + body, 0o600)
    except OSError:
        pass  # a read-only home or a full disk
    return value


def _checksum(body: bytes) -> bytes:
    return zlib.crc32(body).to_bytes(_CHECKSUM_SIZE)


def stamp(*paths: str) -> str:
    """A cache key that changes when any of the files does."""
    return " ".join(f"{stat.st_mtime_ns}:{stat.st_size}" for stat in map(os.stat, paths))


def slot(prefix: str, key: str) -> str:
    """A cache name for values built from users' text: few collide, and their number is bounded."""
    return f"{prefix}-{zlib.crc32(key.encode('utf-8', 'surrogatepass')) % 256:02x}"


def read_toml(path: str) -> dict[str, Any]:
    import tomllib

    with open(path, "rb") as file:
        return tomllib.load(file)


def load_data(name: str) -> dict[str, Any]:
    """A TOML file under `rules/`, parsed."""
    if name not in _data_files:
        path = places.data_path("rules", name)
        _data_files[name] = cached(name.replace("/", "-"), stamp(path), lambda: read_toml(path))
    return _data_files[name]
