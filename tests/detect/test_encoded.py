import base64
import gzip
import html
import json
import random
import textwrap
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shield.detect.detector import MAX_DECODE_DEPTH, Detector
from shield.detect.encoded import gzipped, runs
from shield.detect.examples import expand
from shield.model import BLOCK, UNSCANNED


def b64(text):
    return base64.b64encode(text if isinstance(text, bytes) else text.encode()).decode()


def each(template):
    return lambda text: "".join(template.format(ord(char)) for char in text)


def wrapped(width, joint="\n"):
    return lambda text: joint.join(textwrap.wrap(b64(text), width))


ENCODINGS = {
    "base64": b64,
    "url-safe": lambda text: base64.urlsafe_b64encode(f"???>>> {text}".encode()).decode().rstrip("="),
    "mime": wrapped(76, "\r\n"),
    "narrow and indented": wrapped(32, "\n    "),
    "wrapped in JSON": wrapped(64, "\\n"),
    "string literals": wrapped(40, '" +\n  "'),
    "UTF-16 base64": lambda text: b64(text.encode("utf-16-le")),
    "hex": lambda text: text.encode().hex(),
    "upper hex": lambda text: text.encode().hex().upper(),
    "wrapped hex": lambda text: "\n".join(textwrap.wrap(text.encode().hex(), 60)),
    "spaced hex": lambda text: text.encode().hex(" "),
    "byte array": each("0x{:02x}, "),
    "percent": each("%{:02X}"),
    "double percent": each("%25{:02x}"),
    "unicode": each("\\u{:04x}"),
    "backslash x": each("\\x{:02x}"),
    "octal": each("\\{:03o}"),
    "decimal entities": each("&#{};"),
    "hex entities": each("&#x{:X};"),
}


def find(text, path="config.txt"):
    return Detector().find(text.encode(), path)


def values(text, path="config.txt"):
    return [match.value.decode() for match in find(text, path) if match.level == BLOCK]


def fake(template):
    return expand(template, random.Random(template))


@pytest.mark.parametrize("lead", ["", " ", "a ", "some words that come before the value: "])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_token_is_found_and_its_span_hides_it(encoding, lead, token):
    text = f"first\ndata: {ENCODINGS[encoding](lead + token)}\nlast\n"
    [match] = find(text)
    assert (match.rule, match.value) == ("github-pat", token.encode())
    assert len("first\ndata: ") <= match.start < match.end <= len(text) - len("\nlast\n")
    assert find(f"{text[: match.start]}*{text[match.end :]}") == []


@pytest.mark.parametrize("inner", ["base64", "hex", "percent", "unicode", "mime"])
@pytest.mark.parametrize("outer", ["base64", "hex", "percent", "unicode", "mime"])
def test_nested(outer, inner, token):
    assert values(ENCODINGS[outer](ENCODINGS[inner](token))) == [token]


def test_depth_limit(token):
    text = token
    for _ in range(MAX_DECODE_DEPTH):
        text = b64(text)
    assert values(text) == [token]
    assert [(match.rule, match.level) for match in find(b64(text))] == [(UNSCANNED, BLOCK)]


@pytest.mark.parametrize(
    "encoding", ["percent", "unicode", "backslash x", "hex entities", "decimal entities"]
)
def test_one_escaped_character_anywhere(encoding, token):
    for place in range(len(token)):
        written = token[:place] + ENCODINGS[encoding](token[place]) + token[place + 1 :]
        [match] = find(f"see {written} here")
        assert (match.value, match.start, match.end) == (token.encode(), 4, 4 + len(written))


@settings(max_examples=60)
@given(st.binary(max_size=90), st.binary(max_size=90), st.sampled_from([64, 76, 1000]))
def test_base64_spans_are_tight_at_any_alignment(before, after, width):
    token = fake("AKIA{{BASE32:16}}")
    text = "blob " + wrapped(width)(before + f" {token} and then some more text ".encode() + after)
    [match] = find(text)
    assert match.value == token.encode()
    assert len(text[match.start : match.end].replace("\n", "")) <= 28


@pytest.mark.parametrize("form", ["https://host/cb/{}/next", "id_{}", "x%3D{}", "line\\n{}", "{}\nEOF\n"])
def test_base64_beside_other_words(form, token):
    assert values(form.format(b64(f"k={token}"))) == [token]


def test_a_list_of_unpadded_values(make_token):
    tokens = [make_token() for _ in range(3)]
    for lead in ("", "k="):
        assert values("\n".join(b64(lead + token).rstrip("=") for token in tokens)) == tokens


def test_two_secrets_in_one_run_have_their_own_spans(make_token):
    tokens = [make_token(), make_token()]
    first, second = find(b64("\n".join(tokens)))
    assert [first.value.decode(), second.value.decode()] == tokens
    assert first.end <= second.start


@pytest.mark.parametrize(
    "escape",
    [
        lambda text: json.dumps(text).replace("/", "\\/"),
        lambda text: json.dumps({"result": json.dumps({"stdout": json.dumps(text)})}),
        lambda text: quote(text, safe=""),
        lambda text: quote(quote(text, safe=""), safe=""),
        html.escape,
        b64,
    ],
    ids=["php", "transcript", "percent", "percent twice", "html", "base64"],
)
@pytest.mark.parametrize(
    "template",
    [
        '{"db_password": "{{alnum:22}}"}',
        "HOST=db\nSMTP_PASSWORD={{alnum:22}}\nPORT=25\n",
        "postgres://svc:{{alnum:18}}@db.internal/app",
        "https://hooks.slack.com/services/T0{{BASE32:8}}/B0{{BASE32:8}}/{{alnum:24}}",
        "{{pem:rsa}}",
    ],
)
def test_escaping_changes_no_verdict(template, escape):
    text = fake(template)
    [plain] = find(text)
    [hidden] = find(escape(text))
    assert (hidden.rule, hidden.level) == (plain.rule, BLOCK)
    assert hidden.value == plain.value or len(plain.value) > 60


def test_masking_a_transcript_keeps_it_json(token):
    output = "\n".join([fake('password = "{{alnum:20}}"'), ENCODINGS["unicode"](token), fake("{{pem:ec}}")])
    line = json.dumps({"content": json.dumps({"stdout": output})})
    matches = find(line, "session.jsonl")
    for match in reversed(matches):
        line = f"{line[: match.start]}*{line[match.end :]}"
    assert len(matches) == 3
    assert json.loads(json.loads(line)["content"])["stdout"].startswith('password = "*"\n*\n')


def test_notebook_output(token):
    lines = [f"{line}\n" for line in textwrap.wrap(b64(f"the session's token is {token}"), 48)]
    notebook = json.dumps({"cells": [{"outputs": [{"text": lines}]}]}, indent=1)
    assert values(notebook, "run.ipynb") == [token]


def test_gzip_in_base64(token):
    assert values(b64(gzip.compress(f"token: {token}".encode()))) == [token]


@pytest.mark.parametrize(
    "data",
    [b"a" * 10_000 * gzipped.MAX_RATIO, b64(gzip.compress(b"a")).encode()],
    ids=["large", "nested"],
)
def test_gzip_past_a_limit_is_reported(data):
    assert [match.rule for match in find(b64(gzip.compress(data)))] == [UNSCANNED]


def test_machine_written_base64_is_not_guessed_at(token):
    ids = fake('"api_key": "{{alnum:32}}"')
    assert values(b64(f"{{{ids}}}"))
    assert not values(b64(f'{{"version":3,{ids}}}'))
    assert not values(b64(random.Random(1).randbytes(200) + ids.encode()))
    assert not values(f"header.{b64(f'{{{ids}}}')}")
    assert values(b64(f'{{"version":3,"sourcesContent":["{token}"]}}')) == [token]


def test_a_long_row_of_backslashes(token):
    assert values("key" + "\\" * 300_000 + '" ' + ENCODINGS["unicode"](token)) == [token]


def test_certificates_are_passed_over_but_not_what_is_beside_or_only_labelled_so(token):
    def certificate(content):
        body = base64.encodebytes(content)
        return b"-----BEGIN CERTIFICATE-----\n" + body + b"-----END CERTIFICATE-----\n"

    real = certificate(b"\x30\x82\x03\x20" + b"Example Root Authority, Example Street " * 20)
    hits = [real.index(b"MII") + 100]
    assert runs.outside_certificates(real, hits) == []
    for hidden in (base64.encodebytes(token.encode()), certificate(token.encode())):
        assert [match.value for match in Detector().find(real + hidden + real)] == [token.encode()]
