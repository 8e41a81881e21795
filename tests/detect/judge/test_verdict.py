import subprocess
import sys
import tomllib
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shield.cache import load_data
from shield.detect.detector import Detector
from shield.detect.examples import expand
from shield.detect.judge.readers import READERS
from shield.detect.judge.spans import LONGEST_VALUE
from tests.fuzz import fuzz_candidates

CASES = tomllib.loads((Path(__file__).parent / "cases.toml").read_text(encoding="utf-8"))
ASSIGNMENT = 'db_password = "{{alnum:20}}"'


def cases(outcome):
    return [(path, template) for path, templates in CASES[outcome].items() for template in templates]


def fill(template, seed=0):
    return expand(template, Random(seed)).encode()


def levels(template, path=""):
    return [match.level for match in Detector().find(fill(template) + b"\n", path)]


@pytest.mark.parametrize(("path", "template"), cases("block"))
def test_blocks_and_spans_exactly_the_secret(path, template):
    for seed, ending in enumerate((b"\n", b"\r\n", b"")):
        before, secret, after = fill(template.replace("»", "«"), seed).split("«".encode())
        text = before + secret + after + ending
        found = [(m.level, text[m.start : m.end], m.value) for m in Detector().find(text, path)]
        assert found == [("block", secret, secret)]


@pytest.mark.parametrize(("path", "template"), cases("at_most_warn"))
def test_dummies_and_defaults_do_not_block(path, template):
    assert "block" not in levels(template, path)


@pytest.mark.parametrize(("path", "template"), cases("nothing"))
def test_lookalikes_are_not_reported(path, template):
    assert levels(template, path) == []


@pytest.mark.parametrize(
    "template",
    [
        'db_password = "{{alnum:12}}#%!{{alnum:6}}"',
        "postgres://svc:{{alnum:18}}@db.internal/app",
        "API_TOKEN={{hex:32}}",
        "client_secret: {{url:32}}",
    ],
)
def test_blocking_does_not_depend_on_the_luck_of_the_draw(template):
    text = b"".join(fill(template, seed) + b"\n" + b"#" * 200 + b"\n" for seed in range(300))
    assert [match.level for match in Detector().find(text, "settings.conf")] == ["block"] * 300


@pytest.mark.parametrize(
    ("path", "level"),
    [
        ("src/db.py", "block"),
        ("", "block"),
        ("-", "block"),
        (".env.example", "block"),
        ("src/contest/latest.py", "block"),
        ("/tmp/test_run0/db.py", "block"),
        ("/srv/app/tests/db.py", "warn"),
        ("tests/db.py", "warn"),
        ("src/DatabaseTest.java", "warn"),
        ("pkg\\testdata\\db.go", "warn"),
        ("README.md", "warn"),
        ("examples/db.py", "warn"),
        ("vendor/db.go", "warn"),
    ],
)
def test_the_path_decides_between_block_and_warning(path, level):
    assert levels(ASSIGNMENT, path) == [level]


def test_a_password_composed_by_a_person_blocks_except_as_a_local_default():
    composed = "Harbour" + "!Lantern" + "{{digits:4}}"
    assert levels(f"password: {composed}", "config/production.yml") == ["block"]
    assert levels(f"password: {composed}", "docker-compose.yml") == ["warn"]
    assert levels(f"postgres://svc:{composed}@localhost/app", "config/production.yml") == []


@pytest.mark.parametrize("written", ["{:#04x}".format, str, lambda byte: str(byte - 128)])
def test_a_list_of_bytes_is_a_key(written):
    listed = ", ".join(map(written, Random(0).randbytes(32)))
    (match,) = Detector().find(f"static const uint8_t aes_key[32] = {{ {listed} }};\n".encode(), "a.c")
    assert (match.level, match.value) == ("block", listed.encode())


def test_a_recovery_phrase_blocks_unless_it_repeats_a_word():
    drawn = " ".join(["{{letters:5}}"] * 12)
    assert levels(f'MNEMONIC = "{drawn}"', "deploy.py") == ["block"]
    assert levels(f'MNEMONIC = "{drawn}"', "tests/deploy.py") == ["warn"]
    assert "block" not in levels(f'MNEMONIC = "{"test " * 11}junk"', "deploy.py")


def test_the_reason_is_given_and_holds_no_secret():
    (match,) = Detector().find(fill(ASSIGNMENT), "tests/db.py")
    assert (match.rule, match.why) == ("generic-password", "real-looking password in a test")


def test_a_vendors_published_example_passes(monkeypatch):
    from shield.detect.placeholders import example_digest

    monkeypatch.setitem(load_data("documented.toml")["examples"], example_digest(fill("{{alnum:20}}")), "")
    assert levels(ASSIGNMENT) == []


def test_a_byte_order_mark_changes_nothing():
    line = fill("DB_PASSWORD={{alnum:10}}<{{alnum:10}}\n")
    (match,) = Detector().find(b"\xef\xbb\xbf" + line, ".env")
    assert match.value == line[len("DB_PASSWORD=") : -1]


def test_values_are_judged_up_to_the_stated_length():
    assert levels(f'api_key = "{{{{alnum:{LONGEST_VALUE - 1}}}}}"') == ["block"]
    assert levels(f'api_key = "{{{{alnum:{LONGEST_VALUE + 1}}}}}"') == []


def test_a_secret_at_the_end_of_a_huge_line_of_near_misses_is_found():
    text = b"password=f(x) token:abc1def key='" * 10_000 + b" " + fill(ASSIGNMENT)
    assert Detector().find(text)[-1].value == fill("{{alnum:20}}")


def test_each_trigger_has_a_reader():
    assert len(READERS) == len(load_data("triggers/judge.toml")["patterns"])


@settings(max_examples=300)
@given(st.lists(st.sampled_from(fuzz_candidates.FRAGMENTS), max_size=14))
def test_any_text_gives_sound_spans(fragments):
    fuzz_candidates.check(b"".join(fragments))


def test_text_that_only_mentions_credentials_loads_no_model():
    text = b'password = read_password()\ntoken: Token\nkey = "content-type"\nsecret_name = "prod-db-2"\n'
    Detector().find(text)  # fills the cache
    program = (
        "import sys; from shield.detect.detector import Detector; "
        f"assert not Detector().find({text!r}, 'a.py'); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "shield.detect.judge.verdict" in modules
    assert not {"shield.detect.judge.model", "re2", "numpy", "lightgbm"} & set(modules)
