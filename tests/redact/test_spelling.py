import base64
import json
import string
import textwrap
import urllib.parse

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shield.redact.redactor import Redactor
from tests.redact.support import ESCAPERS, MARKER, b64, made_up

AWKWARD = [
    made_up(5) + "$'\"&<\\ /+%" + made_up(5, 1),
    "!@#$%^&*()",
    '"' + made_up(8) + "\\",
    "$" + made_up(8) + "$",
    "&" + made_up(8) + "&",
    "a'b\"c$d",
    "пароль-тут",
    "密码🔑" + made_up(3),
    "50%41\\n&amp;" + made_up(4),
    "correct horse$ battery",
]


def configured(value):
    return Redactor({"S": value}, detect=False)


def assert_masked(value, spelled):
    redacted = configured(value).text(f"(( {spelled} ))")
    # Quotes that a shell puts around the value may stay, and half of a doubled first or last character.
    left = redacted.replace(MARKER, "", 1)[3:-3]
    for entity in (
        "%2527",
        "%2522",
        "%27",
        "%22",
        "%5C",
        "&#x27;",
        "&quot;",
        "&#39;",
        "&#34;",
        "&#92;",
        "%24",
        "&#36;",
    ):
        left = left.replace(entity, "")
    assert MARKER in redacted and not left.strip("'\"\\$"), (spelled, redacted)


@pytest.mark.parametrize("value", AWKWARD)
def test_every_escaping_and_every_pair_of_them(value):
    for inner in ESCAPERS.values():
        assert_masked(value, inner(value))
        for outer in ESCAPERS.values():
            assert_masked(value, outer(inner(value)))


@settings(max_examples=200)
@given(
    st.text(string.ascii_letters + string.digits + string.punctuation + " é密", min_size=6, max_size=24),
    st.lists(st.sampled_from(sorted(ESCAPERS)), max_size=3),
)
def test_no_configured_secret_survives(value, escapers):
    value = value.strip().ljust(6, "x")
    spelled = value
    for name in escapers:
        spelled = ESCAPERS[name](spelled)
    redactor = configured(value)
    redacted = redactor.text(f"(( {spelled} ))")
    assert MARKER in redacted and spelled not in redacted.replace(MARKER, "")
    assert redactor.text(redacted) == redacted


@pytest.mark.parametrize("value", AWKWARD)
def test_json_stays_json(value):
    line = json.dumps({"a": f"x {value}\n", "b": json.dumps({"c": value})})
    loaded = json.loads(configured(value).text(line))
    assert loaded["a"] == f"x {MARKER}\n"
    assert json.loads(loaded["b"]) == {"c": MARKER}


@pytest.mark.parametrize(
    "separator", ["\n", "\r\n", " ", "\\n", "\\\\r\\\\n", "\n    ", "", '\\n",\n  "', "%0A"]
)
def test_multi_line_value_reflowed(separator):
    lines = [made_up(12, seed) for seed in range(3)]
    assert configured("\n".join(lines)).text(f"<{separator.join(lines)}>") == f"<{MARKER}>"


def test_lines_of_a_key_behind_a_log_prefix():
    lines = [made_up(40, seed) for seed in range(3)]
    log = "".join(f"12:00 INFO {line}\n" for line in lines)
    assert configured("\n".join(lines)).text(log) == f"12:00 INFO {MARKER}\n" * 3


@pytest.mark.parametrize("lead", range(3))
@pytest.mark.parametrize("encode", [base64.b64encode, base64.urlsafe_b64encode])
@pytest.mark.parametrize("value", [made_up(24), made_up(7), "???>>>~~~" + made_up(4) + "ÿÿ"])
def test_base64_at_each_alignment(value, encode, lead):
    encoded = encode(b"x" * lead + value.encode() + b"\n").decode()
    for spelled in (encoded, urllib.parse.quote(encoded, safe=""), encoded.replace("/", "\\/")):
        before, marker, after = configured(value).text(spelled).partition(MARKER)
        assert marker and len(before) <= lead + 1 and len(urllib.parse.unquote(after)) <= 4


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\\n", "\n  "])
@pytest.mark.parametrize("size", [9, 27, 28, 120])
@pytest.mark.parametrize(("encode", "width"), [(b64, 76), (b64, 64), (bytes.hex, 60)])
def test_wrapped_encodings_wherever_the_break_falls(newline, size, encode, width):
    value = made_up(size)
    redactor = configured(value)
    for lead in range(60):
        encoded = newline.join(textwrap.wrap(encode(b"\xfe" * lead + value.encode() + b"\xfe" * 9), width))
        assert redactor.text(encoded).count(MARKER) == 1, lead


def test_hex(secret):
    digits = secret.encode().hex()
    for spelled in (digits, digits.upper(), secret.encode().hex(" "), secret.encode().hex(":")):
        assert configured(secret).text(f"<{spelled}>") == f"<{MARKER}>"


@pytest.mark.parametrize("style", ["%{:02X}", "\\x{:02x}", "\\u{:04x}", "&#{};"])
def test_every_character_escaped(secret, style):
    assert configured(secret).text("<" + "".join(style.format(ord(c)) for c in secret) + ">") == f"<{MARKER}>"


@pytest.mark.parametrize(
    ("value", "spelled"),
    [
        ("é日😀ab1", "\\x{e9}\\x{65e5}\\x{1f600}ab1"),
        ("é日😀ab1", "\\u{e9}\\u{65e5}\\u{1f600}ab1"),
        ("é日😀ab1", "%E9%u65E5%uD83D%uDE00ab1"),
        ("Kq2m\x01Zp\x1bw", "Kq2m\\1Zp\\33w"),
        ("пароль", "\\u043F\\u0430\\u0440\\u043E\\\n  \\u043B\\u044C"),
    ],
    ids=["perl", "rust", "escape()", "strace", "yaml"],
)
def test_rarer_escapes(value, spelled):
    assert configured(value).text(f"<{spelled}>") == f"<{MARKER}>"


def test_a_value_that_starts_like_padding_is_not_tried_all_along_it():
    assert configured("0" * 20 + "7").configured._hits(b"0" * 1000) == []


def test_encodings_within_encodings():
    value = made_up(10) + '"&' + made_up(10, 1)
    for spelled in (b64(b64(value)), b64(json.dumps({"k": value})), b64(value.encode().hex())):
        assert MARKER in configured(value).text(spelled)


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_wide_text(secret, codec):
    for text in ("\ufeffsee {} é密\n", "{}"):
        assert configured(secret).data(text.format(secret).encode(codec)).decode(codec) == text.format(MARKER)


def test_near_misses_are_left_alone(secret):
    text = f"{secret[:-1]} {secret[1:]} {secret.swapcase()} {secret[:12]} {secret[12:]}"
    assert configured(secret).text(text) == text
