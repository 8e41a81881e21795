"""Redacting one field of a record, where its name matters and some values must stay as they are."""

from __future__ import annotations

from functools import lru_cache

from shield.redact.names import is_secret_name, words_of
from shield.redact.spans import mask, merge, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.redact.redactor import Redactor
    from shield.redact.spans import Span

# The last word of a field that other records, or a model's provider, refer to or verify.
_REFERENCES = frozenset({"id", "ids", "uuid", "guid", "signature", "ns", "timestamp", "ts"})
_ENCODED_FIELDS = frozenset({"encrypted_content", "encryptedContent", "encrypted_index"})
# Fields that hold an image or hidden reasoning when their value is one long run of base64.
_PAYLOAD_FIELDS = frozenset({"data", "base64", "bytes"})
_PAYLOAD_SIZE = 64
# How base64 of PNG, JPEG, GIF, WebP or WAV, and PDF begins.
_MEDIA_STARTS = (b"iVBORw0KGg", b"/9j/", b"R0lGOD", b"UklGR", b"JVBERi0")
_MEDIA_URIS = (b"data:image/", b"data:audio/", b"data:video/", b"data:application/pdf")
# A configured value this long does not turn up in a key or an id by chance.
_UNMISTAKABLE = 12
_LONGEST_KEYED = 4096


def field_spans(redactor: Redactor, key: str, value: bytes) -> list[Span]:
    """The secrets in a field's value. Its key is evidence, as it would be in a file."""
    if not key or len(value) > _LONGEST_KEYED or b"\n" in value or b'"' in value or b"\\" in value:
        spans = redactor.spans(value)
    else:
        prefix = b'"%s": "' % key.encode("utf-8", "replace")
        spans = within(redactor.spans(prefix + value + b'"'), len(prefix), len(prefix) + len(value))
    return maskable(redactor, key, value, spans) if spans else spans


def maskable(redactor: Redactor, key: str, value: bytes, spans: list[Span]) -> list[Span]:
    """Those of a value's spans that can be masked without breaking an id, a signature or an image."""
    if _is_opaque(key, value):
        return _unmistakable(redactor, value)
    return [span for span in spans if not _in_inline_media(value, span)]


def masked_key(redactor: Redactor, key: bytes, renamed: dict[bytes, bytes]) -> bytes:
    """A key stays unless it is a secret itself. `renamed` keeps different keys different."""
    if len(key) < _UNMISTAKABLE or not (spans := _long(redactor.spans(key))):
        return key
    if key not in renamed:
        masked = mask(key, spans)
        renamed[key] = masked + b"#%d" % (len(renamed) + 1) if renamed else masked
    return renamed[key]


def _unmistakable(redactor: Redactor, value: bytes) -> list[Span]:
    """Secrets that owe nothing to chance: a long configured value, or a token that is most of the value."""
    tokens = [span for span in redactor.spans(value) if (span.end - span.start) * 2 > len(value)]
    return merge(span for span in _long(tokens + redactor.configured.find(value)) if span.verbatim)


def _long(spans: list[Span]) -> list[Span]:
    return [span for span in spans if span.end - span.start >= _UNMISTAKABLE]


def _is_opaque(key: str, value: bytes) -> bool:
    if b" " in value or b"://" in value:
        return False
    if key in _ENCODED_FIELDS or value.startswith(_MEDIA_STARTS):
        return True
    if key in _PAYLOAD_FIELDS:
        return len(value) >= _PAYLOAD_SIZE and _is_binary_base64(value)
    return _is_reference(key)


@lru_cache(1024)
def _is_reference(key: str) -> bool:
    words = words_of(key)
    return bool(words) and words[-1] in _REFERENCES and not is_secret_name(key)


def _is_binary_base64(value: bytes) -> bool:
    import binascii

    try:
        head = binascii.a2b_base64(value[:_PAYLOAD_SIZE], strict_mode=True)
    except binascii.Error:
        return False
    return not head.isascii() and not head.startswith(b"\x1f\x8b")  # gzip may well hold text


def _in_inline_media(value: bytes, span: Span) -> bool:
    if span.configured and span.verbatim and span.end - span.start >= _UNMISTAKABLE:
        return False
    comma = value.rfind(b";base64,", 0, span.start + 1 + len(b";base64,"))
    uri = value.rfind(b"data:", max(comma - 64, 0), max(comma, 0))
    if uri < 0 or not value.startswith(_MEDIA_URIS, uri):
        return False
    return value[comma + len(b";base64,") : span.end].translate(None, b"+/=\\").isalnum()
