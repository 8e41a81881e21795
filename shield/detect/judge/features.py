"""The numbers that the model sees: of the value, its name, its surroundings and the path."""

from __future__ import annotations

import binascii

from shield.detect.judge import surprise
from shield.detect.judge.candidate import BYTES, FORMS, HEADER, URL
from shield.detect.judge.memo import memoised
from shield.detect.judge.names import KINDS
from shield.detect.judge.words import (
    DIGITS,
    HEX,
    LETTERS,
    SHAPES,
    is_uuid,
    listed_bytes,
    translation,
    vocabulary,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.detect.judge.candidate import Candidate
    from shield.detect.judge.names import Name

Features = dict[str, float]

_VALUE_WORDS = {
    group: vocabulary("values")[group] for group in ("instructing", "casual", "common", "credential")
}
_FACTORY_DEFAULTS, _STOCK_WORDS = (frozenset(vocabulary("values")[group]) for group in ("defaults", "stock"))
_CONTEXT_WORDS = vocabulary("context")
# Whether a file is a test decides the level, not the score: real secrets turn up in tests as well.
_SCORED_TRAITS = ("code", "config", "translation")

# Only so much of a value is measured, and only so much text around it is read. None is read past the
# value's own line, so that a stream gets the verdict that a file does.
SAMPLE = 64
_BEFORE, _AFTER = 200, 60
_PRINTABLE = bytes(range(32, 127)) + b"\n"
_ONLY_LOWER = bytes.maketrans(b"A0.", b"   ")
_ONLY_HEX = translation(b" ", (LETTERS, b"x"), (HEX, b"0"))
_COMMENTS = (b"#", b"//", b"*", b"/*", b"--", b";", b"<!--")


def describe(candidate: Candidate, text: bytes, traits: frozenset[str], spelling: bytes) -> Features:
    """Every feature by name, always in the same order."""
    return {
        **describe_value(candidate, spelling),
        **_of_syntax((candidate.form, candidate.name, candidate.between, traits)),
        **_of_surroundings(candidate, text),
    }


def describe_value(candidate: Candidate, spelling: bytes) -> Features:
    return _of_value((_essence(candidate), spelling))


@memoised
def _of_value(subject: tuple[bytes, bytes]) -> Features:
    value, spelling = subject
    return _shape(value) | _wording(value, spelling)


def _is_basic(candidate: Candidate) -> bool:
    return candidate.form == HEADER and b"basic" in candidate.between


def _essence(candidate: Candidate) -> bytes:
    """The value without the encoding that its syntax forces on it."""
    value = candidate.value
    if candidate.form == BYTES:
        return b"".join([b"%02x" % number for number in listed_bytes(value)])
    if value.startswith(b"\\x") and value.count(b"\\x") * 4 == len(value):
        raw = b"".join([_unescaped(part) for part in value.split(b"\\x")[1:]])
        return raw.hex().encode() if raw.translate(None, _PRINTABLE) else raw
    if candidate.form == URL and b"%" in value:
        first, *escaped = value.split(b"%")
        return b"".join([first, *[_unescaped(part) for part in escaped]])
    if _is_basic(candidate):
        user, _, password = _decoded(value).strip().partition(b":")
        is_filler = len(password) <= 1 or password in (b"api_token", b"x-oauth-basic")  # the user is a key
        return (user if is_filler else password) or value
    return value


def _unescaped(part: bytes) -> bytes:
    """What follows a percent sign, with its first two characters read as a byte."""
    is_escape = len(part) >= 2 and not part[:2].translate(None, HEX)
    return binascii.a2b_hex(part[:2]) + part[2:] if is_escape else b"%" + part


def _decoded(value: bytes) -> bytes:
    """The text that the value is Base64 of, if it is."""
    try:
        decoded = binascii.a2b_base64(value + b"=" * (-len(value) % 4), strict_mode=True)
    except binascii.Error:
        return b""
    return b"" if decoded.translate(None, _PRINTABLE) else decoded


def _shape(value: bytes) -> Features:
    sample = value[:SAMPLE]
    size = len(sample)
    shape = sample.translate(SHAPES)
    lower, upper, digits = shape.count(b"a"), shape.count(b"A"), shape.count(b"0")
    symbols = sample.translate(None, LETTERS + DIGITS)
    odd = symbols.translate(None, b" -_./:+=")
    return {
        "length": len(value),
        "lower": lower / size,
        "upper": upper / size,
        "digits": digits / size,
        "classes": (lower > 0) + (upper > 0) + (digits > 0) + bool(odd),
        "distinct": len(set(sample)) / min(size, 16 if not sample.translate(None, HEX) else 40),
        "switches": (shape.count(b"a0") + shape.count(b"A0") + shape.count(b"0a") + shape.count(b"aA"))
        / size,
        "longest_part": max(map(len, shape.split(b"."))),
        "longest_word": max(map(len, shape.translate(_ONLY_LOWER).split()), default=0),
        "spaces": symbols.count(b" "),
        "underscores": symbols.count(b"_"),
        "hyphens": symbols.count(b"-"),
        "dots": symbols.count(b"."),
        "slashes": symbols.count(b"/"),
        "colons": symbols.count(b":"),
        "odd_symbols": len(odd),
        "code_symbols": len(odd) - len(odd.translate(None, b"()[]{}<>,;'\"\\|")),
        "hex": not sample.translate(None, HEX),
        "uuid": is_uuid(value),
        "starts_with_symbol": shape.startswith(b"."),
        "ends_as_file": b"." in value[-5:-2] and value.rpartition(b".")[2].isalpha(),
        "ends_as_sentence": value.endswith((b".", b":", b" ", b"?", b"=")),
        "ends_in_number": sample.rstrip(DIGITS + b"!").isalpha() and not sample.isalpha(),
    }


def _wording(value: bytes, spelling: bytes) -> Features:
    decoded = _decoded(value) if len(value) >= 8 else b""
    sample = (decoded.strip() or value)[:SAMPLE]
    guess = surprise.measure(sample, spelling)
    lowered = sample.lower()
    readings = lowered + b" " + lowered.translate(surprise.UNLEET)
    features: Features = {
        "bits": guess.bits,
        "bits_per_character": guess.bits / len(sample),
        "bits_per_letter": guess.letter_bits,
        "patterned": 1.0 if _counts_in_pairs(lowered) else guess.patterned,
        "counted": guess.counted,
        "factory_default": lowered in _FACTORY_DEFAULTS,
        "stock_word": lowered.rstrip(DIGITS) in _STOCK_WORDS,
    }
    for group, words in _VALUE_WORDS.items():
        features[group] = sum([len(word) for word in words if readings.find(word) >= 0]) / len(sample)
    return features


def _counts_in_pairs(lowered: bytes) -> bool:
    """`000102...`, `001122...` and `a1b2c3...`: every second character counts."""
    return len(lowered) >= 14 and lowered[1:14:2] in b"0123456789abcdef012345"


@memoised
def _of_syntax(subject: tuple[str, Name, bytes, frozenset[str]]) -> Features:
    form, name, between, traits = subject
    operator = between.translate(None, b" \t\r\n\"'`\\")
    return {
        "qualifier": name.qualifier,
        "suffix": name.suffix,
        "name_words": len(name.words),
        "name_abbreviated": name.word in (b"pass", b"pw", b"pwd", b"cred", b"sig", b"sid"),
        "compared": b"==" in operator or b"!=" in operator,
        "mapped": operator in (b":", b"=>"),
        "listed": operator.startswith(b","),
        "called": operator.startswith(b"("),
        "juxtaposed": not operator.strip(b")") and form != URL,
        "next_line": b"\n" in between,
        **{f"form_{each}": each == form for each in FORMS},
        **{f"name_{kind}": kind == name.kind for kind in KINDS},
        **{f"path_{trait}": trait in traits for trait in _SCORED_TRAITS},
    }


def _of_surroundings(candidate: Candidate, text: bytes) -> Features:
    lowered = candidate.value[:SAMPLE].lower()
    before = text[max(candidate.start - _BEFORE, 0) : candidate.start].lower()
    after = text[candidate.end : candidate.end + _AFTER].partition(b"\n")[0].lower()
    earlier, _, line_before = before.rpartition(b"\n")
    around = before + b" " + after
    line = around[len(earlier) :]
    following = after.lstrip(b"\"'`\\").strip()
    shared = [word for word in candidate.name.words if len(word) > 2 and word in lowered]
    return {
        "basic": _is_basic(candidate) and b":" in _decoded(candidate.value)[:-1],
        "name_in_value": sum(map(len, shared)) / len(lowered),
        "commented": line_before.lstrip().startswith(_COMMENTS),
        "followed_by_word": following[:1].isalnum(),
        "echoed": lowered in around,
        "digests_above": _digests_above(earlier, len(candidate.value)),
        "local_line": _mentions(line, _CONTEXT_WORDS["local"]),
        "example_line": _mentions(line, _CONTEXT_WORDS["example"]),
        "account_near": _mentions(around, _CONTEXT_WORDS["account"]),
    }


def _mentions(text: bytes, words: tuple[bytes, ...]) -> bool:
    return max(map(text.find, words)) >= 0


def _digests_above(earlier: bytes, length: int) -> int:
    """In a table of hashes, the lines above hold hexadecimal of the same length under ordinary names."""
    run = b" " + b"0" * length + b" "
    if length < 8 or run not in (earlier + b" ").translate(_ONLY_HEX):
        return 0
    lines = [line for line in earlier.split(b"\n") if run in (line + b" ").translate(_ONLY_HEX)]
    return sum(not _mentions(line, _VALUE_WORDS["credential"] + _CONTEXT_WORDS["account"]) for line in lines)
