import pytest

from shield.detect.judge.memo import CAPACITY, memoised
from shield.detect.judge.names import name_before, parse_name
from shield.detect.judge.words import split_words


def test_words_are_split_at_case_and_punctuation():
    assert split_words(b"myAPIKey_v2.oauth2Token") == [b"my", b"api", b"key", b"v2", b"oauth2", b"token"]


@pytest.mark.parametrize(
    ("identifier", "kind"),
    [
        (b"PGPASSWORD", "password"),
        (b"dbpass2", "password"),
        (b"SECRET_KEY_BASE", "key"),
        (b"oauthTokenSecret", "secret"),
        (b"hmac_sha256_key", "key"),
        (b"credentials", "credential"),
    ],
)
def test_the_last_credential_word_gives_the_kind(identifier, kind):
    name = parse_name(identifier)
    assert (name.kind, name.harmless) == (kind, False)


@pytest.mark.parametrize("identifier", [b"turkey", b"bypass", b"author", b"tokenizer", b"keyboard"])
def test_a_word_that_only_contains_one_is_no_name(identifier):
    assert parse_name(identifier) is None


@pytest.mark.parametrize("name", [b"secret_id", b"hashedPassword", b"NEXT_PUBLIC_MAP_KEY", b"public key"])
def test_a_name_of_something_else_is_passed_over(name):
    text = name + b' = "'
    assert name_before(text, len(text)) is None


def test_a_keyword_is_no_part_of_the_name():
    text = b'public apiKey = "'
    name, between = name_before(text, len(text))
    assert (name.words, between) == ([b"api", b"key"], b' = "')


def test_the_memo_remembers_and_is_bounded():
    calls = []
    remembered = memoised(calls.append)
    for argument in (0, 0, *range(1, CAPACITY + 1), 0):
        remembered(argument)
    assert calls == [*range(CAPACITY + 1), 0]
