import pytest
from detect_secrets.settings import transient_settings

from shield.detect.plugins import plugin_matches
from shield.errors import PolicyError

PLUGIN = """
import re
from detect_secrets.plugins.base import RegexBasedDetector
from detect_secrets.plugins.aws import AWSKeyDetector

class Acme(RegexBasedDetector):
    secret_type = "Acme Badge"
    denylist = [re.compile(r"badge-[0-9]{4}")]

    def verify(self, secret):
        raise AssertionError("went online")
"""


@pytest.fixture
def plugin(tmp_path):
    def write(source=PLUGIN):
        (tmp_path / "acme.py").write_text(source)
        return [str(tmp_path / "acme.py")]

    return write


def test_every_occurrence_has_its_byte_span(plugin):
    text = "é badge-1111\r\n".encode() + b"\xff badge-2222 badge-2222"
    matches = plugin_matches(plugin(), text, "a.txt")
    assert [text[match.start : match.end] for match in matches] == [
        b"badge-1111",
        b"badge-2222",
        b"badge-2222",
    ]
    assert {(match.rule, match.level) for match in matches} == {("plugin-acme-badge", "block")}


def test_nothing_is_verified_whatever_the_library_is_set_to(plugin):
    verifying = {
        "path": "detect_secrets.filters.common.is_ignored_due_to_verification_policies",
        "min_level": 2,
    }
    with transient_settings({"filters_used": [verifying]}):
        assert len(plugin_matches(plugin(), b"badge-1111", "a.txt")) == 1


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def (", r"acme\.py:1: cannot load"),
        ("import no_such_module", "imports no_such_module"),
        ("raise SystemExit(0)", "cannot load"),
        ("x = 1", "defines no detect-secrets plugin"),
    ],
)
def test_a_broken_file_is_named(plugin, source, message):
    with pytest.raises(PolicyError, match=message):
        plugin_matches(plugin(source), b"text", "a.txt")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(PolicyError, match=r"gone\.py"):
        plugin_matches([str(tmp_path / "gone.py")], b"text", "a.txt")


def test_a_crash_does_not_quote_the_text(plugin, token):
    files = plugin(PLUGIN + "\n    def analyze_string(self, string):\n        raise ValueError(string)\n")
    with pytest.raises(PolicyError, match="Acme failed") as caught:
        plugin_matches(files, token.encode(), "a.txt")
    assert token not in str(caught.value)
