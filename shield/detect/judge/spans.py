"""Where a value ends, given where it starts."""

from __future__ import annotations

from shield.detect.judge.words import IDENTIFIER, translation

# Longer values are not judged.
LONGEST_VALUE = 8192
_USUAL_VALUE = 128

_BACKSLASH = ord("\\")
ENTITIES = (b"&quot;", b"&#34;", b"&#39;")
_BLANKS = bytes(range(33)) + b"\x7f"
_MARGIN = b" \t-#\xef\xbb\xbf"  # indentation, a list or comment sign, a byte order mark
_TOKEN_CHARACTERS = IDENTIFIER + b"+/=.~%|:-"

# Tables that mark with `!` the bytes that end a value without quotes.
ENDS_LINE_VALUE = translation(b".", (_BLANKS, b"!"))
ENDS_WORD = translation(b".", (_BLANKS + b"\"'`\\<", b"!"))
_ENDS_PARAMETER = translation(b".", (_BLANKS + b"\"'`\\<&", b"!"))
ENDS_SETTING = translation(b".", (_BLANKS + b"\"'`\\<;", b"!"))
ENDS_TOKEN = translation(b"!", (_TOKEN_CHARACTERS, b"."))
_QUOTES = translation(b".", (b"\"'`", b"!"))


def closing_quote(text: bytes, start: int) -> bytes:
    """What closes the quote that ends at `start`, escaped as often as that is. Empty if there is none."""
    before = text[max(start - 8, 0) : start]
    if before.endswith((b'"', b"'", b"`")):
        return before[len(before[:-1].rstrip(b"\\")) :]
    return before[before.rfind(b"&") :] if before.endswith(ENTITIES) else b""


def in_string_or_comment(text: bytes, position: int) -> bool:
    """As far as the end of the line before the position tells."""
    line = text[max(position - _USUAL_VALUE, 0) : position].rpartition(b"\n")[2]
    open_quote = (line.count(b'"') | line.count(b"'") | line.count(b"`")) & 1
    return bool(open_quote) or b"//" in line or b"# " in line


def quoted_end(text: bytes, start: int, quote: bytes) -> int:
    """Where the quote closes on this line, or `start` if it does not."""
    limit = start + LONGEST_VALUE
    end = text.find(quote, start, limit)
    while end > 0 and text[end - 1] == _BACKSLASH and text[end - 2] != _BACKSLASH:
        end = text.find(quote, end + 1, limit)
    return end if end > 0 and text.find(b"\n", start, end) < 0 else start


def quoted_start(text: bytes, end: int) -> int:
    """Where the run without quotes that stops at `end` starts, or `end` if it is too long."""
    for size in (_USUAL_VALUE, LONGEST_VALUE):
        piece = text[max(end - size, 0) : end]
        quote = piece.translate(_QUOTES).rfind(b"!")
        if quote >= 0:
            return end - len(piece) + quote + 1
    return end


def run_end(text: bytes, start: int, endings: bytes) -> int:
    """Where the first byte marked in `endings` is, or `start` if the run is too long."""
    for size in (_USUAL_VALUE, LONGEST_VALUE):
        piece = text[start : start + size]
        length = piece.translate(endings).find(b"!")
        if length >= 0 or len(piece) < size:
            return start + (length if length >= 0 else len(piece))
    return start


def bare_end(text: bytes, start: int) -> int:
    """Where a value without quotes ends. What stands before its name tells the syntax it is in."""
    before = text[max(start - _USUAL_VALUE, 0) : start].rpartition(b"\n")[2]
    lead = before.rstrip(b" \t=:?").rstrip(IDENTIFIER + b".-").removesuffix(b"export ").strip(_MARGIN)
    if not lead:  # a setting on a line of its own may hold any character
        endings = ENDS_LINE_VALUE
    elif lead.endswith((b"?", b"&", b"&amp;")):
        endings = _ENDS_PARAMETER
    elif lead.endswith(b";") and before.endswith(b"="):
        endings = ENDS_SETTING
    else:
        endings = ENDS_WORD
    value = _before_next_setting(text[start : run_end(text, start, endings)])
    if before.endswith(b"%3D"):
        value = value.partition(b"%26")[0]
    if lead.endswith((b"${", b"={")):
        value = value.partition(b"}")[0]
    # What is left at the end belongs to the sentence, list or brackets around the value.
    return start + len(value.rstrip(b",;.)]}>" if lead else b",;"))


def _before_next_setting(value: bytes) -> bytes:
    """`abc&user=x`, `abc;Encrypt=True` and `abc,port=1` each give `abc`."""
    for separator in (b"&", b";", b","):
        head, _, rest = value.partition(separator)
        following, equals, _ = rest.partition(b"=")
        is_word = following.translate(None, b"_.-").isalpha() and following[1:3].islower()
        if is_word and len(following) > 1 and (equals or (separator == b";" and following.istitle())):
            value = head
    return value
