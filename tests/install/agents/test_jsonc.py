import pytest
from hypothesis import given
from hypothesis import strategies as st

from shield.install.agents import jsonc
from tests.fuzz.fuzz_jsonc import check

FILLER = st.sampled_from(["", " ", "\n\t", "\r\n", " // a, } \n", "//\r\n  ", "/* ] // */"])


@st.composite
def documents(draw):
    is_object = draw(st.booleans())
    values = draw(st.lists(st.sampled_from(["1", '"http://x"', "[]", '{"a": null}']), max_size=3))
    members = [f'"k{n}"{draw(FILLER)}:{value}' if is_object else value for n, value in enumerate(values)]
    inside = ",".join(draw(FILLER) + member + draw(FILLER) for member in members)
    inside += ("," if members and draw(st.booleans()) else "") + draw(FILLER)
    return draw(FILLER) + (f"{{{inside}}}" if is_object else f"[{inside}]") + draw(FILLER)


@given(documents())
def test_removing_undoes_appending(text):
    assert isinstance(jsonc.parse(text).value, dict | list)
    check(text.encode())


def test_a_comment_stays_with_its_line():
    text = '{\n\t"a": 1 // about a\n}\n'
    assert jsonc.append(text, (), "b", [2]) == '{\n\t"a": 1, // about a\n\t"b": [\n\t\t2\n\t]\n}\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"a": 1\n"b": 2}', "line 3: expected `,` or `}`"),
        ("{a: 1}", "double quotes"),
        ('{"a" 1}', "expected `:`"),
        ('{"a": tru}', "expected a value"),
        ("[1,,]", "expected a value"),
        ("{} /* open", "after the end"),
        ("[" * 5000, "nested more than"),
    ],
)
def test_errors_name_line_and_cause(text, message):
    with pytest.raises(jsonc.JsoncError, match=message):
        jsonc.parse(text)
