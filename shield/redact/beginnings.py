"""Whether a text ends in the first characters of a configured value, too few to hold its anchor."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable

from shield.redact.escapes import INTRODUCERS
from shield.redact.forms import ANCHOR_REACH, PLAIN, Form
from shield.redact.spelling import BASE64_ALPHABET, after_wrapped_line, follow, reach, trace_back

# Fewer characters of base64 or hex than this are in any word by chance.
_TELLING_PREFIX = 4
_URL_SAFE = {b"-": b"+", b"_": b"/"}
_ALPHANUMERIC_RUN = re.compile(rb"[0-9a-z]{1,8}")


class _Index:
    """Forms by their first characters."""

    def __init__(self, forms: Iterable[Form]) -> None:
        self._forms = sorted(forms, key=self._key)
        self._keys = [self._key(form) for form in self._forms]
        self._punctuated = [form for form in self._forms if not form.text[:1].isalnum()]

    @staticmethod
    def _key(form: Form) -> bytes:
        return form.text[:16].replace(b" ", b"").lower()

    def starting_at(self, lowered: bytes, start: int) -> list[Form]:
        if lowered[start] in INTRODUCERS:
            return self._punctuated
        run = _ALPHANUMERIC_RUN.match(lowered, start)
        first = lowered[start : start + 1]
        return self._with_prefix(run[0] if run else first) + self._with_prefix(_URL_SAFE.get(first, b" "))

    def _with_prefix(self, prefix: bytes) -> list[Form]:
        return self._forms[bisect_left(self._keys, prefix) : bisect_left(self._keys, prefix + b"\xff" * 16)]


class Beginnings:
    def __init__(self, forms: list[Form]) -> None:
        self._all = _Index(forms)
        spaced = [form for form in forms if b" " in form.text]
        self._spaced = _Index(spaced) if spaced else None

    def earliest(self, text: bytes) -> int:
        """Where such a beginning starts; else the text's length."""
        base = max(len(text) - reach(ANCHOR_REACH), 0)
        tail = text[base:]
        lowered, last_word = tail.lower(), _last_word(tail)
        for start in range(0 if self._spaced else last_word, len(tail)):
            index = self._spaced if self._spaced and start < last_word else self._all
            for form in index.starting_at(lowered, start):
                if _may_start(form, tail, start) and follow(form, tail, start)[1]:
                    return base + trace_back(form, tail, start, 0) - bool(form.lead)
        return len(text)


def _last_word(text: bytes) -> int:
    """Where a value with no white space could start, and be unfinished. Encoded text may be wrapped."""
    start = max(text.rfind(blank) for blank in (b" ", b"\t", b"\r", b"\n")) + 1
    if text[:start].rstrip().endswith(b"\\"):  # the line goes on
        return max(_last_word(text[:start].rstrip()), len(text) - 2 * ANCHOR_REACH)
    if after_wrapped_line(text, start):
        return max(len(text[:start].rstrip()) - ANCHOR_REACH, 0)
    return start


def _may_start(form: Form, text: bytes, start: int) -> bool:
    """A few encoded characters count as a start only where an encoded run would have them."""
    if form.kind == PLAIN or len(text) - start >= _TELLING_PREFIX or text[-1] not in BASE64_ALPHABET:
        return True
    before = text[max(start - _TELLING_PREFIX, 0) : start]
    return len(before) - len(before.rstrip(BASE64_ALPHABET)) == form.lead
