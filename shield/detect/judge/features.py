"""The numbers that the model sees: of the value, its name, its surroundings and the path."""

from __future__ import annotations

import binascii

from shield.detect.judge import surprise
from shield.detect.judge.candidates import BYTES, FORMS, HEADER, URL
from shield.detect.judge.location import ROLES, SYNTAXES
from shield.detect.judge.names import KINDS
from shield.detect.judge.words import DIGITS, HEX, IDENTIFIER, LETTERS, SHAPES, UPPER, vocabulary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.detect.judge.candidates import Candidate

_VALUE_WORDS = {
    group: vocabulary("values")[group] for group in ("instructing", "casual", "common", "credential")
}
_CONTEXT_WORDS = vocabulary("context")
_FORM_FEATURES = [f"form_{form}" for form in FORMS]
_NAME_FEATURES = {f"name_{kind}": kind for kind in KINDS}
_PATH_FEATURES = {f"path_{trait}": trait for trait in (*ROLES, *SYNTAXES)}

# Only so much of a value is measured, and only so much text around it is read. None is read past the
# value's own line, so that a stream gets the verdict that a file does.
SAMPLE = 64
_BEFORE, _AFTER = 200, 60
_PRINTABLE = bytes(range(32, 127)) + b"\n"
_COMMENTS = (b"#", b"//", b"*", b"/*", b"--", b";", b"<!--")


def describe(candidate: Candidate, text: bytes, traits: frozenset[str], spelling: bytes) -> dict[str, float]:
    """Every feature by name, always in the same order."""
    value = _essence(candidate)
    features = _shape(value) | _wording(value, spelling) | _naming(candidate) | _surroundings(candidate, text)
    features.update({feature: trait in traits for feature, trait in _PATH_FEATURES.items()})
    return features


def _essence(candidate: Candidate) -> bytes:
    """The value without the encoding that its syntax forces on it."""
    value = candidate.value
    if candidate.form == BYTES:
        return b"".join([item[:2] for item in value.split(b"0x")])
    if candidate.form == HEADER and b"basic" in candidate.between:
        return _decoded(value).partition(b":")[2].strip() or value
    return value


def _decoded(value: bytes) -> bytes:
    """The text that the value is Base64 of, if it is."""
    try:
        decoded = binascii.a2b_base64(value + b"=" * (-len(value) % 4), strict_mode=True)
    except binascii.Error:
        return b""
    return b"" if decoded.translate(None, _PRINTABLE) else decoded


def _shape(value: bytes) -> dict[str, float]:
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
        "spaces": symbols.count(b" "),
        "underscores": symbols.count(b"_"),
        "hyphens": symbols.count(b"-"),
        "dots": symbols.count(b"."),
        "slashes": symbols.count(b"/"),
        "colons": symbols.count(b":"),
        "odd_symbols": len(odd),
        "code_symbols": len(odd) - len(odd.translate(None, b"()[]{}<>,;'\"\\|")),
        "ascii": sample.isascii(),
        "hex": not sample.translate(None, HEX),
        "uuid": len(value) == 36 and value.translate(None, HEX) == b"----",
        "padded": value.endswith(b"=") and len(value) % 4 == 0,
        "encodes_text": len(value) >= 8 and bool(_decoded(value)),
        "starts_with_symbol": shape.startswith(b"."),
        "starts_as_reference": value.startswith((b"$", b"%", b"@", b":", b"/", b"./", b"~/", b"../")),
        "ends_as_file": b"." in value[-5:-2] and value.rpartition(b".")[2].isalpha(),
        "ends_as_sentence": value.endswith((b".", b":", b" ", b"?", b"=")),
        "ends_in_number": sample.rstrip(DIGITS + b"!").isalpha() and not sample.isalpha(),
        "constant": not sample.translate(None, UPPER + b"_"),
    }


def _wording(value: bytes, spelling: bytes) -> dict[str, float]:
    decoded = _decoded(value) if len(value) >= 8 else b""
    sample = (decoded.strip() or value)[:SAMPLE]
    guess = surprise.measure(sample, spelling)
    lowered = sample.lower()
    features: dict[str, float] = {
        "bits": guess.bits,
        "bits_per_character": guess.bits / len(sample),
        "bits_per_letter": guess.letter_bits,
        "patterned": guess.patterned,
    }
    for group, words in _VALUE_WORDS.items():
        features[group] = sum([len(word) for word in words if word in lowered]) / len(sample)
    return features


def _naming(candidate: Candidate) -> dict[str, float]:
    name, between, lowered = candidate.name, candidate.between, candidate.value[:SAMPLE].lower()
    operator = between.translate(None, b" \t\r\n\"'`\\")
    features: dict[str, float] = {
        "qualifier": name.qualifier,
        "suffix": name.suffix,
        "name_words": len(name.words),
        "name_abbreviated": name.word in (b"pass", b"pw", b"pwd", b"cred", b"sig", b"sid"),
        "name_in_value": sum([len(word) for word in name.words if len(word) > 2 and word in lowered])
        / len(lowered),
        "compared": b"==" in operator or b"!=" in operator,
        "listed": operator.startswith(b","),
        "called": operator.startswith(b"("),
        "juxtaposed": not operator.strip(b")") and candidate.form != URL,
        "next_line": b"\n" in between,
        "basic": candidate.form == HEADER and b"basic" in between,
    }
    features.update({feature: form == candidate.form for form, feature in enumerate(_FORM_FEATURES)})
    features.update({feature: kind == name.kind for feature, kind in _NAME_FEATURES.items()})
    return features


def _surroundings(candidate: Candidate, text: bytes) -> dict[str, float]:
    before = text[max(candidate.start - _BEFORE, 0) : candidate.start].lower()
    after = text[candidate.end : candidate.end + _AFTER].partition(b"\n")[0].lower()
    line_before = before.rpartition(b"\n")[2].lstrip()
    line = line_before + b" " + after
    around = before + b" " + after
    following = after.lstrip(b"\"'`\\").strip()
    features: dict[str, float] = {
        "commented": line_before.startswith(_COMMENTS),
        "continued": following.startswith((b"+", b".", b"%")),
        "followed_by_word": bool(following[:1]) and following[0] in IDENTIFIER,
        "followed_by_colon": following.startswith((b":", b"=")),
        "echoed": candidate.value.lower() in around,
        "local_line": any(word in line for word in _CONTEXT_WORDS["local"]),
        "example_line": any(word in line for word in _CONTEXT_WORDS["example"]),
    }
    for group, words in _CONTEXT_WORDS.items():
        features[group + "_near"] = any(map(around.__contains__, words))
    return features
