"""From a trigger's hit to a candidate, one reader for each syntax."""

from __future__ import annotations

from shield.detect.judge import spans
from shield.detect.judge.candidate import (
    APART,
    BARE,
    BYTES,
    COMMAND,
    HEADER,
    LOGIN,
    QUOTED,
    SQL,
    URL,
    implied,
    named,
    nearby,
)
from shield.detect.judge.harmless import is_expression, is_plain_words
from shield.detect.judge.names import parse_name
from shield.detect.judge.words import HEX, IDENTIFIER, LETTERS, LOWER, count_digits, listed_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from shield.detect.judge.candidate import Candidate

# How far a reader looks for the other end of a URL's account, an element, or what its trigger matched.
_REACH = 1024
_SPACE = ord(" ")
_SHORTEST_KEY, _SHORTEST_NEAR = 8, 12
_KEY_SIZES = (16, 24, 32, 48, 64)


def find_candidates(text: bytes, hits: list[tuple[int, int]], in_code: bool) -> list[Candidate]:
    """One candidate for each value. Of two readings, that of the later trigger is the more exact."""
    found: dict[int, Candidate] = {}
    for end, index in {end: index for index, end in sorted(hits)}.items():
        reader = READERS[index]
        if in_code and reader is _setting and _is_variable(text, end - 4):
            continue
        candidate = reader(text, end)
        if candidate and not (in_code and _is_code(text, candidate)):
            found[candidate.start] = candidate
    return list(found.values())


def _is_variable(text: bytes, start: int) -> bool:
    """The commonest hit in a program, `password = other`, is told from its first characters."""
    piece = text[start : start + 16]
    rest = piece.lstrip(LETTERS)
    return text[start - 1] == _SPACE and bool(rest) and not rest[:1].isdigit()


def _is_code(text: bytes, candidate: Candidate) -> bool:
    """In a program, a value without quotes is code, unless it is part of a string or is plainly a token."""
    if candidate.form not in (BARE, APART) or spans.closing_quote(text, candidate.start):
        return False
    value = candidate.value
    if candidate.between == b">" and text.startswith(b"</", candidate.end) and not is_plain_words(value):
        return False  # an XML element in a string
    is_word = len(value) >= 16 and value.isalnum()
    if (candidate.between == b"=" or is_word) and spans.in_string_or_comment(text, candidate.start):
        return value.startswith(b"!")
    if value.translate(None, IDENTIFIER + b"+/=.%-"):
        return True
    is_long_word = len(value) >= 20 and b"_" not in value and b"." not in value
    return len(value) < 10 or count_digits(value) < (1 if is_long_word else 4)


def _end(text: bytes, start: int, endings: bytes) -> int:
    quote = spans.closing_quote(text, start)
    return spans.quoted_end(text, start, quote) if quote else spans.run_end(text, start, endings)


def _quoted(text: bytes, start: int) -> Candidate | None:
    if text[start : start + 7].lower().startswith((b"bearer ", b"basic ")):
        return None  # read as a header
    if text.startswith(b"=`", start - 2) and not text.startswith(b" ", start - 3):
        return None  # a shell's command substitution
    return named(QUOTED, text, start, _end(text, start, spans.ENDS_WORD))


def _quoted_key(text: bytes, end: int) -> Candidate | None:
    start = spans.quoted_start(text, end - 1)
    is_short = end - start <= _SHORTEST_KEY and text[start - 1] == text[end - 1]
    return None if is_short else _quoted(text, start)


def _near(text: bytes, end: int) -> Candidate | None:
    start = spans.quoted_start(text, end - 1)
    if end - start <= _SHORTEST_NEAR or text[start - 1] != text[end - 1]:
        return None
    return nearby(text, start, _end(text, start, spans.ENDS_WORD))


def _setting(text: bytes, end: int) -> Candidate | None:
    return _bare(text, end - 4)


def _bare(text: bytes, start: int) -> Candidate | None:
    if text.startswith(b":-", start - 1):
        return None  # the default in `${NAME:-value}` starts after the hyphen, and has its own hit
    if text.startswith(b"base64:", start):
        start += len(b"base64:")
    if text.startswith(spans.ENTITIES, start):
        return None  # a quote in HTML
    if is_expression(text[start : spans.run_end(text, start, spans.ENDS_LINE_VALUE)]):
        return None
    end = spans.bare_end(text, start)
    if text.endswith(b":", start, end):
        return None  # the next key of a mapping
    return named(BARE, text, start, end)


def _bare_token(text: bytes, end: int) -> Candidate | None:
    read = text[max(end - _REACH, 0) : end]
    run = read[len(read.rstrip(IDENTIFIER + b"+/.%-")) :]
    if read.endswith(b":" + run) and run.startswith(b"-"):  # the default in `${NAME:-value}`
        run = run[1:]
    return _bare(text, end - len(run.rpartition(b"%3D")[2]))


def _element(text: bytes, end: int) -> Candidate | None:
    left = max(end - _REACH, 0)
    read = text[left : end - len(b"</")].rstrip()
    opening = b"CDATA[" if read.endswith(b"]]>") else b">"
    read = read.removesuffix(b"]]>")
    _, opened, value = read.rpartition(opening)
    return named(APART, text, left + len(read) - len(value.lstrip()), left + len(read)) if opened else None


def _entry(text: bytes, end: int) -> Candidate | None:
    start, end = end - 4, _end(text, end - 4, spans.ENDS_LINE_VALUE)
    if spans.closing_quote(text, start):
        return named(APART, text, start, end)
    value = text[start:end].rstrip(b",}")
    return None if is_expression(value) else named(APART, text, start, start + len(value))


def _header(text: bytes, end: int) -> Candidate | None:
    start = end - 8
    end = spans.run_end(text, start, spans.ENDS_TOKEN)
    value = text[start:end].rstrip(b".:|")
    if value.rstrip(b"=").count(b"=") or (text.startswith(b'="', end - 1) and value[:-1].islower()):
        return None  # a parameter, as in `Bearer realm="api"`
    if is_plain_words(value) or (len(value) < 20 and not value[1:].translate(None, LOWER)):
        return None  # prose
    scheme = text[max(start - 24, 0) : start].lower()
    return implied(HEADER, b"auth", text, start, start + len(value), scheme)


def _url(text: bytes, end: int) -> Candidate | None:
    before = text[max(end - _REACH, 0) : end - 1]
    user, colon, password = before.replace(b":\\/\\/", b"://").rpartition(b"://")[2].partition(b":")
    # A password may hold an @ of its own: the host follows the last one.
    rest = text[end : spans.run_end(text, end, spans.ENDS_WORD)].partition(b"/")[0].partition(b",")[0]
    stop = end + rest.rfind(b"@")
    if colon and password != b"x-oauth-basic":
        return implied(URL, b"password", text, end - 1 - len(password), stop, user)
    start = end - 1 - len(user + colon + password)
    return None if b"sentry" in rest else implied(URL, b"token", text, start, start + len(user))


def _data_source(text: bytes, end: int) -> Candidate | None:
    before = text[max(end - _REACH, 0) : end].rpartition(b"@")[0]
    stop = max(end - _REACH, 0) + len(before)
    if text.endswith(b"@", 0, end):
        password = before.rpartition(b"/")[2]
    else:
        account = before[before.translate(spans.ENDS_WORD).rfind(b"!") + 1 :].rpartition(b"://")[2]
        password = account.partition(b":")[2]
    return implied(URL, b"password", text, stop - len(password), stop)


def _argument(text: bytes, end: int) -> Candidate | None:
    start = end - 4
    end = _end(text, start, spans.ENDS_WORD)
    option = text[max(start - 40, 0) : start].rstrip(b" \"',").rpartition(b" ")[2]
    if option.startswith(b"-") and parse_name(option):
        return named(COMMAND, text, start, end)
    return implied(COMMAND, b"password", text, start, end, option)


def _piped(text: bytes, end: int) -> Candidate | None:
    left = max(end - _REACH, 0)
    read, _, command = text[left:end].rpartition(b"|")
    read = read.rstrip()
    if read.endswith((b'"', b"'")):
        stop = left + len(read) - 1
        start = spans.quoted_start(text, stop)
    else:
        stop = left + len(read)
        start = left + read.rfind(b" ") + 1
        if not text.endswith((b"echo ", b"echo -n "), 0, start):
            return None
    if command.endswith(b"chpasswd"):
        start += text[start:stop].find(b":") + 1
    is_word = b"!" not in text[start:stop].translate(spans.ENDS_LINE_VALUE)
    return implied(COMMAND, b"password", text, start, stop) if is_word else None


def _sql(text: bytes, end: int) -> Candidate | None:
    return implied(SQL, b"password", text, end - 4, _end(text, end - 4, spans.ENDS_SETTING))


def _login(text: bytes, end: int) -> Candidate | None:
    start, end = end - 4, _end(text, end - 4, spans.ENDS_WORD)
    value = text[start:end]
    return (
        None
        if is_plain_words(value) or not value.isascii()
        else implied(LOGIN, b"password", text, start, end)
    )


def _signing_key(text: bytes, end: int) -> Candidate | None:
    return implied(QUOTED, b"secret", text, end - 8, _end(text, end - 8, spans.ENDS_WORD), b"(")


def _byte_list(text: bytes, end: int) -> Candidate | None:
    read = text[max(end - _REACH, 0) : end]
    opening = max(map(read.replace(b"(byte)", b"      ").rfind, (b"{", b"[", b"(")))
    start = end - len(read[opening + 1 :].lstrip().removeprefix(b"(byte)").lstrip())
    listed = text[start : start + spans.LONGEST_VALUE].replace(b"(byte)", b"      ")
    length = len(listed) - len(listed.lstrip(HEX + b"x-, \t\r\n"))
    value = listed[:length].rstrip(b", \t\r\n")
    # Decimal numbers are mostly codes and sizes, unless they are as many and as spread as a key's bytes.
    numbers = listed_bytes(value)
    is_key = len(numbers) >= 8 if b"0x" in value else len(numbers) in _KEY_SIZES and _is_spread(numbers)
    return named(BYTES, text, start, start + len(value)) if is_key else None


def _is_spread(numbers: list[int]) -> bool:
    return len({number >> 5 for number in numbers}) > 5 and numbers != sorted(numbers)


# In the order of the patterns in rules/triggers/judge.toml, which say how far into the value each ends.
READERS: tuple[Callable[[bytes, int], Candidate | None], ...] = (
    _near,
    lambda text, end: _quoted(text, end - 4),
    _quoted_key,
    _setting,
    _bare_token,
    _element,
    _entry,
    _header,
    _url,
    _data_source,
    _argument,
    _piped,
    _sql,
    _login,
    _signing_key,
    _byte_list,
)
