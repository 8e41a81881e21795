import base64
from random import Random

import pytest

from shield.detect.checks import sums
from shield.detect.detector import Detector
from shield.detect.examples import expand


def make(template):
    return expand(template, Random(template))


def levels(text):
    return [match.level for match in Detector().find(text.encode())]


def test_checksums_agree_with_published_check_values():
    assert int(sums.crc32_base36(b"123456789"), 36) == 0xCBF43926
    assert sums.crc32_base62(b"123456789") == b"3jZRME"
    assert sums.crc32_little_endian_hex(b"123456789") == b"2639f4cb"
    assert sums.crc16(b"123456789") == b"\xc3\x31"
    assert sums.bech32(b"a", b"") == b"2uel5l"  # BIP 173


@pytest.mark.parametrize(
    "template",
    [
        "ghp_{{crc62:36}}",
        "npm_{{crc62:36}}",
        "{{gitlab:glpat-}}",
        "{{grafana:glsa_}}",
        "{{bech32:AGE-SECRET-KEY-}}",
    ],
)
def test_a_wrong_checksum_only_warns(template):
    token = make(template)
    assert levels(token) == ["block"]
    assert levels(token[:-1] + ("2" if token[-1] != "2" else "3")) == ["warn"]


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("https://b.s3.amazonaws.com/f?X-Amz-Credential=ASIA{{BASE32:16}}%2F20260101", ["warn"]),
        ('{apiKey: "AIzaSy{{url:33}}", authDomain: "app.firebaseapp.com"}', ["warn"]),
        ("SUPABASE_ANON_KEY={{jwt:role=anon}}", []),
        (
            "https://private-user-images.githubusercontent.com/1/a.png?jwt={{jwt:aud=raw.githubusercontent.com}}",
            [],
        ),
        ("STRIPE_KEY=pk_live_{{alnum:99}}", []),
        ("AMPLITUDE_API_KEY={{hex:32}}", []),
        ("SUA{{BASE32:55}}", []),
    ],
)
def test_values_that_are_public_or_unproven_do_not_block(template, expected):
    assert levels(make(template)) == expected


@pytest.mark.parametrize(
    ("claims", "level"),
    [
        (b'{"message":"hello world"}', "warn"),
        (b'{"iat":1633046100,"exp":1633046400}', "warn"),
        (b'{"iat":1633046100,"iss":"48213"}', "block"),
        (b'{"iss":"acme"}', "block"),
        (b'{"data":"kQzvTmwLpx"}', "block"),
        (b'{"sub":"alice"}', "block"),
        (b'{"role":"writer"}', "block"),
    ],
)
def test_a_jwt_blocks_if_it_names_a_holder_or_a_right(claims, level):
    parts = (b'{"alg":"HS256"}', claims, Random(0).randbytes(32))
    token = b".".join(base64.urlsafe_b64encode(part).rstrip(b"=") for part in parts)
    assert [match.level for match in Detector().find(token)] == [level]
