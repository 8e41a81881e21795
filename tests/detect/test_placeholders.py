from random import Random

import pytest

from shield.cache import load_data
from shield.detect.examples import expand
from shield.detect.placeholders import example_digest, is_placeholder


@pytest.mark.parametrize(
    "value",
    [
        "AKIAIOSFODNN7EXAMPLE",
        "AKIA1234567890ABCDEF",
        "ghp_" + "x" * 36,
        "ghp_" + "0" * 36,
        "ghp_abcdefghijklmnopqrstuvwxyz0123456789",
        "ghp_aBcDeFgHiJkLmNoPqRsTuVwXyZ0123456789",
        "sk_live_a1b2c3d4e5f6g7h8i9j0k1l2",
        "dapi" + "deadbeef" * 4,
        "glpat-YOUR_TOKEN_GOES_HERE",
        "sk-proj-put-the-real-thing-in-the-vault-instead",
        "xoxb-1234567890-1234567890-abcdefghijklmnop",
        "https://hooks.slack.com/services/T00000000/B00000000/abcdef1234",
        "00000000-0000-0000-0000-000000000000",
        "ops_eyJ" + "x" * 600,
    ],
)
def test_stand_ins(value):
    assert is_placeholder(value.encode())


@pytest.mark.parametrize(
    "template",
    [
        "AKIA{{BASE32:16}}",
        "hf_{{letters:34}}",
        "glpat-{{url:20}}",
        "{{hex:32}}",
        "{{lower:20}}",
        "{{uuid}}",
        "sk_test_{{alnum:24}}",
        "xoxb-1234567890123-1234567890123-{{alnum:24}}",
        "https://hooks.slack.com/services/T00000000/B00000000/{{alnum:24}}",
    ],
)
def test_random_values_are_not(template):
    rng = Random(template)
    assert not any(is_placeholder(expand(template, rng).encode()) for _ in range(500))


def test_a_documented_example_is_known_by_its_digest(monkeypatch, token):
    assert not is_placeholder(token.encode())
    monkeypatch.setitem(load_data("documented.toml")["examples"], example_digest(token.encode()), "a manual")
    assert is_placeholder(token.encode())
