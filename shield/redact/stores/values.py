"""Redacting one stored value, by its format: text, JSON, MessagePack or an unknown binary one."""

from __future__ import annotations

import re
import zlib
from collections import Counter
from collections.abc import Iterable

from shield.detect.unpack import archive_format, unpack
from shield.redact.fields import field_spans, masked_key
from shield.redact.redactor import WINDOW, Redactor
from shield.redact.spans import Span, merge, splice, whole_characters
from shield.redact.stores.msgpack import rewrite_msgpack
from shield.redact.stores.outcome import UnsafeError
from shield.redact.stores.text import TextEditor, is_json

_ZLIB_HEADERS = (b"\x78\x01", b"\x78\x9c", b"\x78\xda")
_MAX_INFLATED = 256 << 20
_MAX_NESTING = 8
_CONTROL = re.compile(rb"[\0-\x06\x0e-\x1a\x1c-\x1f]")


class ValueEditor:
    """`masked` counts the secrets by name."""

    def __init__(self, redactor: Redactor, masked: Counter[str]) -> None:
        self._redactor = redactor
        self._masked = masked
        self._renamed: dict[bytes, bytes] = {}
        self._nesting = 0

    def text(self, key: str, value: bytes) -> bytes:
        spans = field_spans(self._redactor, key, value)
        if not spans:
            return value
        if is_json(value.partition(b"\n")[0]) or is_json(value):
            edits = TextEditor(self._redactor, self._masked).edits(value, spans)
            return b"".join(splice(value, edits))
        return self._replace(value, merge(whole_characters(value, span) for span in spans))

    def blob(self, key: str, value: bytes) -> bytes:
        if is_compressed(value):
            require_clean(self._redactor, [value], "a compressed value")
            return value
        if _is_text(value) and (value[:1] >= b" " or self._nesting):
            return self.text(key, value)
        packed = self.msgpack(value)
        if packed is not None:
            return packed
        # Whatever this format is, its lengths and offsets hold if no byte moves.
        return self._replace(value, self._redactor.spans(value), same_size=True)

    def msgpack(self, value: bytes) -> bytes | None:
        if self._nesting == _MAX_NESTING:
            return None
        self._nesting += 1
        try:
            return rewrite_msgpack(value, self._field)
        finally:
            self._nesting -= 1

    def _field(self, key: bytes | None, value: bytes) -> bytes:
        if key is not None:
            return self.blob(key.decode("latin-1"), value)
        masked = masked_key(self._redactor, value, self._renamed)
        if masked != value:
            self._masked.update(span.name for span in self._redactor.spans(value))
        return masked

    def _replace(self, value: bytes, spans: list[Span], same_size: bool = False) -> bytes:
        self._masked.update(span.name for span in spans)
        return b"".join(
            splice(value, ((span.start, span.end, span.replacement(same_size)) for span in spans))
        )


def is_compressed(head: bytes) -> bool:
    return head.startswith(_ZLIB_HEADERS) or archive_format(head) is not None


def require_clean(redactor: Redactor, chunks: Iterable[bytes], what: str) -> None:
    """For content that cannot be rewritten: fail unless all of it was read and it holds no secret."""
    for part in unpack("", chunks):
        if part.problem:
            raise UnsafeError(f"{what} could not be checked: {part.problem}")
        tail = b""
        for chunk in part.chunks:
            text = tail + chunk + (b"" if tail else _inflated(chunk, what))
            if spans := redactor.spans(text):
                raise UnsafeError(f"{what} holds a secret ({spans[0].name}) and cannot be rewritten safely")
            tail = text[-redactor.overlap :]


def _inflated(data: bytes, what: str) -> bytes:
    """What a bare zlib stream holds. It has no signature to speak of, so data that fails is just data."""
    if not data.startswith(_ZLIB_HEADERS):
        return b""
    inflater = zlib.decompressobj()
    try:
        inflated = inflater.decompress(data, _MAX_INFLATED)
    except zlib.error:
        return b""
    if not inflater.eof and max(len(data), len(inflated)) >= WINDOW:
        raise UnsafeError(f"{what} is too large a zlib stream to check")
    return inflated


def _is_text(value: bytes) -> bool:
    """Valid UTF-8 may still be binary: Protocol Buffers around ASCII strings are."""
    try:
        value.decode()
    except UnicodeDecodeError:
        return False
    return not _CONTROL.search(value)
