"""Following one form of a configured value through text, however that text escapes or wraps it."""

from __future__ import annotations

from shield.redact.escapes import INTRODUCERS, MAX_ESCAPE, readings
from shield.redact.forms import BASE64, DOUBLED, HEX, PLAIN, Form

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

BASE64_ALPHABET = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_"
# Encoders wrap lines at 60 columns or more; a line break after a shorter run ends the encoded text.
WRAP_WIDTH = 56

_WHITE_SPACE = b" \t\r\n\v\f"
_URL_SAFE = bytes.maketrans(b"-_", b"+/")
# The most that may stand between two characters of a value: indentation, quotes, backslashes.
_MAX_GAP = 256
# Bytes that may mean something else than themselves.
_AMBIGUOUS = frozenset(INTRODUCERS + DOUBLED + b" ")
_ESCAPE_CHARACTERS = BASE64_ALPHABET[:62] + INTRODUCERS + b"#;{"


def follow(form: Form, text: bytes, position: int, index: int = 0) -> tuple[int, bool]:
    """Match `form.text[index:]` at a position.

    Gives the end of the match, or -1; and whether more text could complete or lengthen it.
    """
    ends, unfinished = _walk(form, text, position, index)
    # A final `&` may be spelled `&amp;`, and then the whole escape belongs to the secret.
    last = form.text[-1]
    escaped = [end for end in ends if last in INTRODUCERS and text[end - 1] != last]
    return max(escaped) if escaped else min(ends, default=-1), unfinished


def _walk(form: Form, text: bytes, position: int, index: int) -> tuple[list[int], bool]:
    """Try every reading of the text at once. Gives each end that one of them reaches."""
    wanted, first = form.text, (index, position)
    # States are (characters matched, position, position after the last matched character).
    pending, seen = [(index, position, position)], {first}
    ends, unfinished = [], False
    while pending:
        index, position, matched = pending.pop()
        while index < len(wanted) and position < len(text) and wanted[index] == text[position]:
            if wanted[index] in _AMBIGUOUS:
                break
            index, position, matched = index + 1, position + 1, position + 1
        if index == len(wanted):
            ends.append(position)
            continue
        unfinished = unfinished or _runs_out(form, index, text, position)
        for step in _steps(form, index, text, position, may_skip=(index, position) != first):
            if step not in seen and step[1] - matched <= _MAX_GAP:
                seen.add(step)
                pending.append((*step, step[1] if step[0] > index else matched))
    return ends, unfinished


def _steps(form: Form, index: int, text: bytes, position: int, may_skip: bool) -> Iterator[tuple[int, int]]:
    wanted = form.text
    if wanted[index] == 32:
        yield index + 1, position  # lines joined with nothing between
    for meaning, end in readings(text, position):
        if form.kind == HEX:
            meaning = meaning.lower()
        elif form.kind == BASE64:
            meaning = meaning.translate(_URL_SAFE)
        if wanted.startswith(meaning, index):
            yield index + len(meaning), end
        if may_skip and len(meaning) == 1 and _is_filler(form, index, meaning, text, position):
            yield index, end
        if may_skip and meaning == b"\\":
            yield from ((index, start) for start in _continued_at(text, end))


def _continued_at(text: bytes, position: int) -> Iterator[int]:
    """Where the next line's text starts, after a backslash that joins two lines, as in quoted YAML."""
    position += text.startswith((b"\r", b"\\\\"), position)  # in JSON, the backslash is doubled
    for meaning, end in readings(text, position):
        if meaning == b"\n":
            indented = text[end : end + _MAX_GAP]
            yield end + len(indented) - len(indented.lstrip(b" "))


def _is_filler(form: Form, index: int, byte: bytes, text: bytes, position: int) -> bool:
    """Whether software may have put this byte before the form's next character."""
    following, previous = form.text[index : index + 1], form.text[index - 1 : index]
    if form.kind != PLAIN:
        if byte == b"\\" and following in b"+/":
            return True
        return byte in b"\\" + _WHITE_SPACE and after_wrapped_line(text, position)
    if byte == previous and byte in DOUBLED:
        return True
    if following == b" ":  # also the quotes and commas of a list of lines, and a prefix such as `> `
        return byte in _WHITE_SPACE + b"+\\\"',>#|"
    if byte == b"\\":
        return not following.isalnum() or previous in DOUBLED
    return previous == b"'" and byte == b'"'  # a shell writes '\'' or '"'"'


def after_wrapped_line(text: bytes, position: int) -> bool:
    before = text[max(position - WRAP_WIDTH - _MAX_GAP, 0) : position].rstrip(b"\\" + _WHITE_SPACE)
    return len(before) - len(before.rstrip(BASE64_ALPHABET + b"\\%")) >= WRAP_WIDTH


def _runs_out(form: Form, index: int, text: bytes, position: int) -> bool:
    """Whether the text ends here, or in an escape that could yet spell what comes next."""
    left = len(text) - position
    if left == 0:
        return True
    if left > MAX_ESCAPE or text[position] not in INTRODUCERS or text[position:].strip(_ESCAPE_CHARACTERS):
        return False
    return index > 0 or not form.text[:1].isalnum()


def trace_back(form: Form, text: bytes, position: int, index: int) -> int:
    """Where a spelling starts whose character `index` is at `position`, or -1."""
    if index == 0:
        return _before_escaping(form, text, position)
    before = form.text[:index]
    if text.endswith(before, 0, position) and form.text[0] not in INTRODUCERS + DOUBLED:
        return _before_escaping(form, text, position - index)
    # The same walk, over the start of the form up to and including the anchor's first character.
    head = Form(form.name, form.kind, form.text[: index + 1], b"")
    base = max(position - reach(index) - WRAP_WIDTH, 0)
    near = text[base : position + 1]
    for start in _possible_starts(form, near, len(near) - 1 - len(before.replace(b" ", b""))):
        if len(near) in _walk(head, near, start, 0)[0]:
            return _before_escaping(form, text, base + start)
    return -1


def reach(characters: int) -> int:
    """How many bytes a spelling of that many characters is allowed to take."""
    return _MAX_GAP + characters * 16


def _possible_starts(form: Form, text: bytes, latest: int) -> Iterator[int]:
    first = form.text[:2]
    if form.kind == HEX:
        text = text.lower()
    elif form.kind == BASE64:
        text = text.translate(_URL_SAFE)
    starts = first[:1] if first[:1].isalnum() else first[:1] + INTRODUCERS
    return (start for start in range(latest, -1, -1) if text[start] in starts)


def _before_escaping(form: Form, text: bytes, start: int) -> int:
    """Take in what escapes the first character, since half an escape would break the text around it."""
    first = form.text[:1]
    if first.isalnum():
        return start
    if first == b"$" and text.endswith(b"$", 0, start):
        start -= 1
    limit = max(start - MAX_ESCAPE, 0)
    while start > limit and text[start - 1 : start] == b"\\":
        start -= 1
    return start


def widened_end(form: Form, text: bytes, start: int, end: int) -> int:
    """A match's end, moved past the characters that are partly the secret's."""
    if form.kind == BASE64:
        if form.ragged and end < len(text) and text[end] in BASE64_ALPHABET:
            end += 1
        for _ in range(2):
            end += text.startswith(b"=", end)
    elif form.kind == PLAIN and form.text.endswith(b"$"):
        end += text.startswith(b"$", end)
    elif form.kind == PLAIN and form.text.endswith(b"\\"):
        end = _after_backslashes(form, text, start, end)
    return end


def _after_backslashes(form: Form, text: bytes, start: int, end: int) -> int:
    """Each level of escaping doubles a final backslash. Any more belong to what follows."""
    run_start = start + len(text[start:end].rstrip(b"\\"))
    count = len(form.text) - len(form.text.rstrip(b"\\"))
    while count < MAX_ESCAPE and text.startswith(b"\\" * count * 2, run_start):
        count *= 2
    return max(end, run_start + count) if run_start < end else end
