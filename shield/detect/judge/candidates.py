"""From a trigger's hit to a candidate: a value, its name and the syntax that joins them."""

from __future__ import annotations

from shield.detect.judge import spans
from shield.detect.judge.harmless import (
    is_expression,
    is_harmless,
    is_plain_words,
    may_be_passphrase,
    words_may_be_secret,
)
from shield.detect.judge.names import name_before, parse_name
from shield.detect.judge.words import DIGITS, IDENTIFIER, LETTERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from shield.detect.judge.names import Name

FORMS = ("quoted", "bare", "apart", "header", "url", "command", "sql", "login", "bytes")
QUOTED, BARE, APART, HEADER, URL, COMMAND, SQL, LOGIN, BYTES = FORMS
_RULES = {HEADER: "auth-header", URL: "url-password", COMMAND: "command-secret", SQL: "sql-password"}
_COOKIE_REACH = 400
_LONGEST_URL = _LONGEST_ELEMENT = 1024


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
        return _RULES.get(self.form) or (
            "generic-password" if self.name.kind == "password" else "generic-secret"
        )


def find_candidates(text: bytes, hits: list[tuple[int, int]], in_code: bool) -> list[Candidate]:
    """One candidate for each value. Of two readings of a value, that of the later trigger is the more exact."""
    found: dict[int, Candidate] = {}
    for index, end in sorted(hits):
        candidate = READERS[index](text, end)
        if candidate and not (in_code and _is_code(text, candidate)):
            found[candidate.start] = candidate
    return list(found.values())


def _is_code(text: bytes, candidate: Candidate) -> bool:
    """In a program, a value without quotes is code, unless it is part of a string or is plainly a token."""
    if candidate.form not in (BARE, APART) or spans.closing_quote(text, candidate.start):
        return False
    value = candidate.value
    is_word = len(value) >= 16 and value.isalnum()
    if (candidate.between == b"=" or is_word) and spans.in_string_or_comment(text, candidate.start):
        return value.startswith(b"!")
    if value.translate(None, IDENTIFIER + b"+/=.%-"):
        return True
    digits = len(value) - len(value.translate(None, DIGITS))
    return len(value) < 10 or digits < (
        1 if len(value) >= 20 and b"_" not in value and b"." not in value else 4
    )


def _named(form: str, text: bytes, start: int, end: int) -> Candidate | None:
    """A value that is a candidate only under a credential's name."""
    named = name_before(text, start)
    if not named:
        return None
    name, between = named
    value = text[start:end]
    if is_plain_words(value) and not words_may_be_secret(
        value, name, is_bare=form == BARE, is_listed=b"," in between
    ):
        return None
    if name.kind == "session" and b"cookie" not in text[max(start - _COOKIE_REACH, 0) : start].lower():
        return None  # elsewhere, a session's id is only its name
    if is_harmless(value) or (b" " in value and form != BYTES and not may_be_passphrase(value, name)):
        return None
    return Candidate(form, name, between, start, value)


def _implied(
    form: str, word: bytes, text: bytes, start: int, end: int, between: bytes = b""
) -> Candidate | None:
    """A value that its place in the syntax makes a `word`."""
    name, value = parse_name(word), text[start:end]
    return Candidate(form, name, between, start, value) if name and not is_harmless(value) else None


def _end(text: bytes, start: int, endings: bytes) -> int:
    quote = spans.closing_quote(text, start)
    return spans.quoted_end(text, start, quote) if quote else spans.run_end(text, start, endings)


def _quoted(text: bytes, start: int) -> Candidate | None:
    if text[start : start + 7].lower().startswith((b"bearer ", b"basic ")):
        return None  # read as a header
    if text.startswith(b"=`", start - 2) and not text.startswith(b" ", start - 3):
        return None  # a shell's command substitution
    return _named(QUOTED, text, start, _end(text, start, spans.ENDS_WORD))


def _bare(text: bytes, start: int) -> Candidate | None:
    if text.startswith(b":-", start - 1):
        return None  # the default in `${NAME:-value}` starts after the hyphen, and has its own hit
    if is_expression(text[start : spans.run_end(text, start, spans.ENDS_LINE_VALUE)]):
        return None
    end = spans.bare_end(text, start)
    if text.endswith(b":", start, end):
        return None  # the next key of a mapping
    return _named(BARE, text, start, end)


def _bare_token(text: bytes, end: int) -> Candidate | None:
    read = text[max(end - 256, 0) : end]
    run = read[len(read.rstrip(IDENTIFIER + b"+/.%-")) :]
    if read.endswith(b":" + run) and run.startswith(b"-"):  # the default in `${NAME:-value}`
        run = run[1:]
    return _bare(text, end - len(run.rpartition(b"%3D")[2]))


def _element(text: bytes, end: int) -> Candidate | None:
    start = end - 4
    closing = b"]]>" if text.endswith(b"CDATA[", 0, start) else b"</"
    value, closed, _ = text[start : start + _LONGEST_ELEMENT].partition(closing)
    value = value.rstrip()
    return (
        None
        if not closed or b"<" in value or b"\n" in value
        else _named(APART, text, start, start + len(value))
    )


def _entry(text: bytes, end: int) -> Candidate | None:
    start, end = end - 4, _end(text, end - 4, spans.ENDS_LINE_VALUE)
    is_code = not spans.closing_quote(text, start) and is_expression(text[start:end])
    return None if is_code else _named(APART, text, start, end)


def _header(text: bytes, end: int) -> Candidate | None:
    start = end - 8
    end = spans.run_end(text, start, spans.ENDS_TOKEN)
    value = text[start:end].rstrip(b".:|")
    if value.rstrip(b"=").count(b"=") or (text.startswith(b'="', end - 1) and value[:-1].islower()):
        return None  # a parameter, as in `Bearer realm="api"`
    if len(value) < 16 and not value[1:].translate(None, LETTERS[:26] + b"-"):
        return None  # prose
    scheme = text[max(start - 24, 0) : start].lower()
    return _implied(HEADER, b"auth", text, start, start + len(value), scheme)


def _url(text: bytes, end: int) -> Candidate | None:
    before = text[max(end - _LONGEST_URL, 0) : end - 1]
    user, colon, password = before.rpartition(b"/")[2].partition(b":")
    # A password may hold an @ of its own: the host follows the last one.
    rest = text[end : spans.run_end(text, end, spans.ENDS_WORD)].partition(b"/")[0].partition(b",")[0]
    stop = end + rest.rfind(b"@")
    if colon and password != b"x-oauth-basic":
        return _implied(URL, b"password", text, end - 1 - len(password), stop, user)
    start = end - 1 - len(user + colon + password)
    return None if b"sentry" in rest else _implied(URL, b"token", text, start, start + len(user))


def _data_source(text: bytes, end: int) -> Candidate | None:
    before = text[max(end - _LONGEST_URL, 0) : end].rpartition(b"@")[0]
    stop = max(end - _LONGEST_URL, 0) + len(before)
    if text.endswith(b"@", 0, end):
        password = before.rpartition(b"/")[2]
    else:
        account = before[before.translate(spans.ENDS_WORD).rfind(b"!") + 1 :].rpartition(b"://")[2]
        password = account.partition(b":")[2]
    return _implied(URL, b"password", text, stop - len(password), stop)


def _argument(text: bytes, end: int) -> Candidate | None:
    start = end - 4
    end = _end(text, start, spans.ENDS_WORD)
    option = text[max(start - 40, 0) : start].rstrip(b" \"',").rpartition(b" ")[2]
    if option.startswith(b"-") and parse_name(option):
        return _named(COMMAND, text, start, end)
    return _implied(COMMAND, b"password", text, start, end, option)


def _password(form: str, text: bytes, end: int) -> Candidate | None:
    return _implied(form, b"password", text, end - 4, _end(text, end - 4, spans.ENDS_WORD))


def _byte_list(text: bytes, end: int) -> Candidate | None:
    read = text[max(end - 256, 0) : end]
    start = end - len(read) + read.find(b"0x", read.rfind(b"="))
    listed = text[start : start + spans.LONGEST_VALUE].replace(b"(byte)", b"      ")
    length = len(listed) - len(listed.lstrip(DIGITS + b"abcdefABCDEFx, \t\r\n"))
    value = listed[:length].rstrip(b", \t\r\n")
    return _named(BYTES, text, start, start + len(value)) if value.count(b"0x") >= 8 else None


# In the order of the patterns in rules/triggers/judge.toml, which say how far into the value each ends.
READERS: tuple[Callable[[bytes, int], Candidate | None], ...] = (
    lambda text, end: _quoted(text, end - 4),
    lambda text, end: _quoted(text, end - 8),
    lambda text, end: _bare(text, end - 4),
    _bare_token,
    _element,
    _entry,
    _header,
    _url,
    _data_source,
    _argument,
    lambda text, end: _password(SQL, text, end),
    lambda text, end: _password(LOGIN, text, end),
    lambda text, end: _implied(QUOTED, b"secret", text, end - 8, _end(text, end - 8, spans.ENDS_WORD), b"("),
    _byte_list,
)
