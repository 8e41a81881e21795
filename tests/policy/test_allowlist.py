from datetime import date

import pytest

from shield.errors import PolicyError
from shield.policy.allowlist import parse_allowlist, read_allowlist, write_allowlist
from shield.policy.fingerprint import fingerprint

ONE, TWO = "0123456789abcdef", "fedcba9876543210"
CLEAN = f"# shield allowlist, version 1\n{ONE} expires=2030-01-02 déjà vu\n# kept\n{TWO} two\n"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        f"  {TWO.upper()}\n\t{ONE}\tExpires: 2030/1/2 x\n{ONE} expires=2029-01-01 merged twice".encode(),
    ],
)
def test_files_as_people_save_them(data):
    assert {key: entry.expires for key, entry in parse_allowlist(data).items()} == {
        ONE: date(2030, 1, 2),
        TWO: None,
    }


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"{ONE}\n<<<<<<< ours\n", ":2: expected a fingerprint"),
        (f"{ONE} expires=01/02/2030\n", ":1: expected a date as YYYY-MM-DD"),
        ("# shield allowlist, version 2\n", ":1: format 2 needs a newer Shield"),
    ],
)
def test_errors_name_the_line(text, said):
    with pytest.raises(PolicyError, match=said):
        parse_allowlist(text.encode())


def test_rewriting_sorts_and_keeps_comments(tmp_path):
    write_allowlist(str(tmp_path), reversed(parse_allowlist(CLEAN.encode()).values()))
    assert (tmp_path / ".shield/allowlist").read_text() == CLEAN
    assert list(read_allowlist(str(tmp_path))) == [ONE, TWO]


def test_never_writes_through_a_link(tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / ".shield").symlink_to("elsewhere")
    with pytest.raises(PolicyError, match="link"):
        write_allowlist(str(tmp_path), [])


def test_fingerprint_of_a_short_value_cannot_confirm_a_guess():
    guesses = [fingerprint("rule", "path", b"%d" % number) for number in range(10_000)]
    assert len({guess[:-5] for guess in guesses}) == 1 and len(set(guesses)) < len(guesses)


def test_fingerprint_format_is_stable():
    assert fingerprint("rule", "a/b.txt", b"value") == "604b0f1f0e6e80ae"
