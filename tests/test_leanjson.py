import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shield import leanjson, places
from tests.support import run

SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8
)


@given(VALUES)
def test_agrees_with_json(value):
    assert leanjson.dumps(value, sort_keys=True) == json.dumps(value, separators=(",", ":"), sort_keys=True)
    assert leanjson.loads(f" {json.dumps(value)}\r\n") == value


@pytest.mark.parametrize("text", ["", "{", '{"a":}', "[1,]", '"open', "{} {}", '"\\x"'])
def test_bad_text_is_a_value_error_even_before_json_is_imported(text):
    code = f"""
import sys
from shield import leanjson
assert "json" not in sys.modules
try: leanjson.loads({text!r})
except ValueError: print("refused")"""
    assert (
        run([sys.executable, "-S", "-c", code], env={"PYTHONPATH": f"{places.PACKAGE}/.."}).stdout
        == "refused\n"
    )


def test_it_works_on_a_python_whose_codec_differs(monkeypatch):
    monkeypatch.setitem(sys.modules, "_json", None)
    assert leanjson.loads(leanjson.dumps({"b": [1], "a": "é"}, sort_keys=True)) == {"a": "é", "b": [1]}
