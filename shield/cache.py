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


def cached(name: str, key: str, build: Callable[[], Value]) -> Value:
    """The value stored as `name` if it is whole and was built for `key`; else build and store it."""
    value: Value
    stored = load(name, key)
    if stored and stored[:_CHECKSUM_SIZE] == _checksum(body := stored[_CHECKSUM_SIZE:]):
        value = marshal.loads(body)
        return value
    value = build()
    body = marshal.dumps(value)  # type: ignore[arg-type]
    store(name, key, _checksum(body) + body)
    return value


def load(name: str, key: str) -> bytes | None:
    """The bytes stored for `key`, unchecked: for large values that carry a checksum of their own."""
    header = _header(key)
    try:
        with open(_path(name), "rb", buffering=0) as file:
            return file.readall() if file.read(len(header)) == header else None
    except OSError:
        return None


def store(name: str, key: str, data: bytes) -> None:
    try:
        os.makedirs(places.cache_dir(), mode=0o700, exist_ok=True)
        write_atomically(_path(name), _header(key) + data, 0o600)
    except OSError:
        pass  # a read-only home or a full disk


def _path(name: str) -> str:
    return os.path.join(places.cache_dir(), _INSTALLATION, name)


def _header(key: str) -> bytes:
    return f"{len(key)}:{key}".encode("utf-8", "surrogatepass")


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
