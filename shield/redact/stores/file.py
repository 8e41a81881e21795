"""Redacting one file that is not a database."""

from __future__ import annotations

import codecs
import os
from collections import Counter, deque
from collections.abc import Iterable
from itertools import chain, islice

from shield.redact.redactor import WINDOW, Redactor
from shield.redact.spans import Data, splice
from shield.redact.stores.content import Content
from shield.redact.stores.replace import check_replaceable, draft_of, swap
from shield.redact.stores.text import TextEditor
from shield.redact.stores.values import ValueEditor, is_compressed, require_clean

_HEAD_SIZE = 8000
# UTF-32 LE comes first: its mark starts with that of UTF-16 LE.
_WIDE_CODECS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
# Formats that look like text at first, but store offsets, lengths or checksums.
_BINARY_SIGNATURES = (
    b"%PDF-",
    b"!<arch>\n",
    b"# v2 git bundle",
    b"# v3 git bundle",
    b"\x80\x02",
    b"\x80\x03",
)
_CONTROLS = bytes([*range(7), *range(14, 27), *range(28, 32)])


def redact_file(redactor: Redactor, path: str, dry_run: bool) -> Counter[str]:
    """How often each secret was masked. A file with none is not touched."""
    masked: Counter[str] = Counter()
    with open(path, "rb") as file:
        status = os.fstat(file.fileno())
        pieces = redacted_content(redactor, Content(file), masked) if status.st_size else ()
        if masked:
            check_replaceable(file, path)
        if masked and dry_run:
            deque(pieces, 0)  # counts the rest
        elif masked:
            with draft_of(path, status, pieces) as draft:
                swap(file, status, draft, path, redactor.data)
    return masked


def redacted_content(redactor: Redactor, data: Data, masked: Counter[str]) -> Iterable[bytes]:
    """The new content in pieces. `masked` is filled as they are taken, and has its first count at once."""
    head = data[:_HEAD_SIZE]
    editor = TextEditor(redactor, masked)
    if wide := _as_wide_text(data):
        codec, text = wide
        redacted = b"".join(splice(text, editor.edits(text, redactor.spans(text))))
        return [redacted.decode().encode(codec)]
    if (
        b"\x80" <= head[:1] < b"\xe0"
        and (packed := ValueEditor(redactor, masked).msgpack(data[:])) is not None
    ):
        return [packed]
    if is_compressed(head) or _is_binary(head):
        chunks = (data[start : start + WINDOW] for start in range(0, len(data), WINDOW))
        require_clean(redactor, chunks, "this compressed file" if is_compressed(head) else "this binary file")
        return []
    edits = editor.edits(data, redactor.each_span(data))
    return splice(data, chain(list(islice(edits, 1)), edits))


def _as_wide_text(data: Data) -> tuple[str, bytes] | None:
    """The codec and the text as UTF-8, of a file that is UTF-16 or UTF-32 from its mark to its end."""
    codec = next((name for name in _WIDE_CODECS if data[:4].startswith("\ufeff".encode(name))), None)
    if codec is None:
        return None
    try:
        text = codecs.decode(data[:], codec)
    except UnicodeDecodeError:
        return None
    # Narrow text decodes too, but as ideographs: its line ends and spaces give it away.
    narrow = data[:].count(b"\n") > text.count("\n") * 2 + len(text) // 50 or 0 not in data[:_HEAD_SIZE]
    return None if narrow or "\0" in text else (codec, text.encode())


def _is_binary(head: bytes) -> bool:
    """A stray NUL or a byte that is not UTF-8 does not make a log binary, nor does being UTF-16."""
    if head.startswith(_BINARY_SIGNATURES):
        return True
    narrow = head.replace(b"\0", b"")
    nuls, controls = len(head) - len(narrow), len(narrow) - len(narrow.translate(None, _CONTROLS))
    if b"\0\0" in head.strip(b"\0"):
        return True
    return controls > 0 and (nuls > 0 or controls * 50 > len(head))
