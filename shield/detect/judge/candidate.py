"""A candidate: a value, its name and the syntax that joins them. Only one worth scoring is ever made."""

from __future__ import annotations

from shield.detect.judge.harmless import (
    is_foreign,
    is_harmless,
    is_plain_words,
    may_be_passphrase,
    words_may_be_secret,
)
from shield.detect.judge.names import UNQUALIFIED, name_before, parse_name
from shield.detect.judge.words import UPPER, is_uuid, split_words, vocabulary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.detect.judge.names import Name

FORMS = ("quoted", "bare", "apart", "header", "url", "command", "sql", "login", "bytes", "near")
QUOTED, BARE, APART, HEADER, URL, COMMAND, SQL, LOGIN, BYTES, NEAR = FORMS
_KIND_RULES = {"password": "generic-password", "session": "session-cookie"}
_FORM_RULES = {HEADER: "auth-header", URL: "url-password", COMMAND: "command-secret", SQL: "sql-password"}
_COOKIE_REACH = 400
_HANDING, _DIVERTING = (frozenset(vocabulary("between")[group]) for group in ("handing", "diverting"))


class Candidate:
    """`text[start:end]` is `value`. `between` is what stands between the name and the value."""

    __slots__ = ("form", "name", "between", "start", "end", "value")

    def __init__(self, form: str, name: Name, between: bytes, start: int, value: bytes) -> None:
        self.form = form
        self.name = name
        self.between = between
        self.start = start
        self.end = start + len(value)
        self.value = value

    @property
    def rule(self) -> str:
        """Decided by syntax alone, so that a fingerprint outlives retraining."""
        return _FORM_RULES.get(self.form) or _KIND_RULES.get(self.name.kind, "generic-secret")


def named(form: str, text: bytes, start: int, end: int) -> Candidate | None:
    """A value that is a candidate only under a credential's name."""
    value = text[start:end]
    found = None if is_foreign(value) else name_before(text, start)
    if not found:
        return None
    name, between = found
    is_bare = form == BARE
    is_loose = b"," in between or (is_bare and between.isspace())  # a list, or prose
    is_ruled_out = (
        (is_plain_words(value) and not words_may_be_secret(value, name, is_bare, is_loose))
        or (b" " in value and form != BYTES and not may_be_passphrase(value, name))
        or (name.kind == "session" and not _is_cookie(text, start, value, between))
        or (name.kind == "key" and name.qualifier == UNQUALIFIED and is_uuid(value))
        or is_harmless(value)
    )
    return None if is_ruled_out else Candidate(form, name, between, start, value)


def nearby(text: bytes, start: int, end: int) -> Candidate | None:
    """A quoted value further along the line of a credential's name, unless another name stands between."""
    value = text[start:end]
    found = None if is_plain_words(value) else name_before(text, start)
    if not found:
        return None
    between = found[1]
    words = split_words(between)
    joint = between[:-1].rstrip(b" \\")
    is_handed = bool(words) and words[-1] in _HANDING and not joint.endswith(b" from")
    is_fallback = joint.endswith((b"??", b"||", b"?:"))
    is_labelled = bool(words) and joint.endswith((b"=", b":", b"=>")) and not (is_handed or is_fallback)
    if is_labelled or b"\n" in between or b";" in between or not _DIVERTING.isdisjoint(words):
        return None
    if b"," in between and not is_handed:  # only a constant names the argument after it
        is_bound = not words and text[start - len(between) - 1] in UPPER
    else:
        is_bound = is_handed or is_fallback or not words
    return named(QUOTED if is_bound else NEAR, text, start, end)


def implied(
    form: str, word: bytes, text: bytes, start: int, end: int, between: bytes = b""
) -> Candidate | None:
    """A value that its place in the syntax makes a `word`."""
    name, value = parse_name(word), text[start:end]
    return Candidate(form, name, between, start, value) if name and not is_harmless(value) else None


def _is_cookie(text: bytes, start: int, value: bytes, between: bytes) -> bool:
    """Outside a cookie, a session's id is only its name, and most often a UUID."""
    if between != b"=":
        return False
    is_token = len(value) >= 24 and not is_uuid(value)
    return is_token or b"cookie" in text[max(start - _COOKIE_REACH, 0) : start].lower()
