"""Whether the end of a stream may be a secret that the detector cannot see whole yet.

Holding too little leaks the first characters of a secret; holding too much hides a prompt. So ordinary
words, numbers and punctuation pass, and what starts like a token or follows a secret's name waits.
"""

from __future__ import annotations

import re

from shield.redact.colour import blanked
from shield.redact.marker import MAX_NAME, OPENING
from shield.redact.names import is_secret_name
from shield.redact.token_starts import token_start

_KEY_OPENING = re.compile(
    rb"-{4,5} ?BEGIN [A-Z0-9 ]{0,40}(?:PRIVATE|SECRET) KEY[A-Z ]{0,8}-{4,5}|PuTTY-User-Key-File-"
)
_KEY_CLOSING = re.compile(rb"-{4,5} ?END [A-Z0-9 ]{1,60}[A-Z] ?-----|Private-MAC: \w+\s")
_KEY_LINE = re.compile(
    rb"[0-9A-Za-z+/]{24}|(?:Proc-Type|DEK-Info|Version|Comment|Encryption|-Lines|Argon2-\w+|Key-Derivation):"
    rb"|^\W*[0-9A-Za-z+/=]*\W*$"
)
_PROSE = re.compile(rb"\W{0,4} [A-Za-z]+[ :,.?]")
# A full line of wrapped base64 or hex. Digests and paths are as wide, but never wrapped.
_WRAPPED_LINE = re.compile(
    rb"""(?<![\w+/.-])(?![0-9a-f]{64}\s)(?!(?:/[A-Z]?[a-z]{2,}\d*){2}/)
    [0-9A-Za-z+/]{60,76}(?:\\n)?["',\ +\\]{0,4}\r*\n\Z""",
    re.VERBOSE,
)

_LINE_REACH = 1024
_WORD_BREAKS = re.compile(rb"[\x00-\x20\"'`<>()\[\]{},|\x7f-\xff]")
_PIECES = re.compile(rb"[0-9A-Za-z]+")
_ORDINARY = re.compile(
    rb"(?:[A-Z]?[a-z]{1,15}|[A-Z]{1,8})\d{0,2}|\d{1,12}(?:[A-Za-z]{1,2}|[KMGT]iB)?|[KMGT]iB"
)
_LONG_RUN = re.compile(rb"[0-9A-Za-z+/]{32}\Z")
_ASSIGNMENT = re.compile(
    rb"""(?<![\w.-])(?P<name>[\w.-]{2,64})
    (?P<separator>[\\"'\]]{0,4}\ {0,32}(?:[:=]>?|:=|[(>,])[\ \t]{0,32}|\ )
    (?P<quote>\\{0,3}["'`])?""",
    re.VERBOSE,
)
_URL_PASSWORD = re.compile(rb"://[^\s/:@]{0,128}:(?P<password>(?!\d{1,5}/)[^\s\"']*)\Z")


def unfinished_lines(text: bytes, line_start: int, limit: int) -> int:
    """Where a private key or a wrapped encoding starts that goes on past the text; else its length."""
    floor = max(len(text) - limit, 0)
    return min(_open_key(text, floor), _wrapped_lines(text, line_start, floor))


def _open_key(text: bytes, floor: int) -> int:
    if text.find(b"BEGIN ", floor) < 0 and text.find(b"PuTTY-", floor) < 0:
        return len(text)
    openings = list(_KEY_OPENING.finditer(text, floor))
    if not openings or _KEY_CLOSING.search(text, openings[-1].end()):
        return len(text)
    rest_of_line, *lines = text[openings[-1].end() :].split(b"\n")
    strays = [index for index, line in enumerate(lines[:-1]) if not _KEY_LINE.search(line)]
    # The last line of a key's body may be too short to recognise behind a log's prefix.
    if _PROSE.match(rest_of_line) or strays[:1] == [0] or len(strays) > 1:
        return len(text)
    return openings[-1].start()


def _wrapped_lines(text: bytes, line_start: int, floor: int) -> int:
    if _WORD_BREAKS.search(text[line_start : line_start + _LINE_REACH].strip(b" \t\"',")):
        return len(text)
    start = len(text)
    while line_start > floor and (run := _WRAPPED_LINE.search(text, max(line_start - 96, 0), line_start)):
        start = run.start()
        line_start = text.rfind(b"\n", 0, start) + 1
    return start


def unfinished_word(line: bytes) -> int:
    """How much of an unfinished line can be shown."""
    base = max(len(line) - _LINE_REACH, 0)
    tail = blanked(line[base:])
    shown = min(_open_value(tail), _open_token(tail), _open_marker(tail))
    if shown == 0 and base:  # the word began further back
        return len(line) - _word_size(line)
    return base + shown


def _word_size(line: bytes) -> int:
    boundary = _WORD_BREAKS.search(line[::-1])
    return boundary.start() if boundary else len(line)


def _open_token(line: bytes) -> int:
    start = len(line) - _word_size(line)
    word = line[start:]
    ordinary = all(map(_ORDINARY.fullmatch, _PIECES.findall(word))) and not _LONG_RUN.search(word)
    if not ordinary and not word.endswith(b".."):
        return start
    dashes = line.rfind(b"-----BEGIN")
    if dashes >= 0 and not line[dashes + 5 :].strip(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 -"):
        return dashes
    return start + token_start(word)


def _open_value(line: bytes) -> int:
    """Where a value starts that follows a secret's name, or a URL's user, and has not ended."""
    url = _URL_PASSWORD.search(line)
    earliest = url.start("password") if url else len(line)
    for assignment in _ASSIGNMENT.finditer(line, 0, earliest):
        name, value = assignment["name"].decode(), line[assignment.end() :]
        if quote := assignment["quote"]:
            ended = quote[-1:] in value.replace(b"\\" + quote, b"")
        else:
            ended = len(value.split(None, 1)) > 1 or value[-1:].isspace() or not value.strip(b"*.")
        # After a bare space only a flag or an HTTP scheme names a value; anything else is prose.
        prose = assignment["separator"] == b" " and name[0] != "-" and name.lower() != "bearer"
        if not ended and not prose and is_secret_name(name):
            return assignment.end()
    return earliest


def _open_marker(line: bytes) -> int:
    start = line.rfind(b"[R", -len(OPENING) - MAX_NAME)
    if start >= 0 and b"]" not in line[start:] and OPENING.startswith(line[start : start + len(OPENING)]):
        return start
    return len(line)
