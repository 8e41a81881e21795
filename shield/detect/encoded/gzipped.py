"""Look into gzip data that is written in base64 or hex, as Helm and cloud-init store it."""

from __future__ import annotations

import zlib
from contextvars import ContextVar

from shield.detect.encoded.matches import has_fixed_format
from shield.model import UNSCANNED, WARN, Match

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.detect.encoded.matches import Find

MAX_RATIO = 64
MAX_SIZE_MB = 8

# One level only: each further one could multiply the work by MAX_RATIO.
_inside_gzip = ContextVar("inside_gzip", default=False)


def find_in_gzip(data: bytes, find: Find) -> list[Match]:
    """The fixed-format secrets in the data. Their spans are in the expanded text."""
    if _inside_gzip.get():
        return [_unread(data, "gzip data is nested in encoded gzip data")]
    limit = min(MAX_RATIO * len(data), MAX_SIZE_MB << 20)
    try:
        expanded = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(data, limit)
    except zlib.error:
        return []  # it only starts like gzip
    outside = _inside_gzip.set(True)
    try:
        matches = list(filter(has_fixed_format, find(expanded)))
    finally:
        _inside_gzip.reset(outside)
    if len(expanded) == limit and not matches:
        return [_unread(data, f"gzip data expands past {MAX_RATIO} times its size or {MAX_SIZE_MB} MB")]
    return matches


def _unread(data: bytes, why: str) -> Match:
    return Match(UNSCANNED, WARN, 0, len(data), data, why)
