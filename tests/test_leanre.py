import re
import sys

import pytest

from shield import leanre


@pytest.mark.parametrize(
    "pattern",
    [r"(?i)\bgit (?P<verb>push|pull)( -f)?", r"(?s)(['`])((?:\\.|(?!\1).)*+)\1", r"(?m)^\w+$", "", "[^é]"],
)
def test_a_pattern_behaves_as_in_re_whether_built_or_cached(pattern):
    text = "GIT push -f\n'a\\'\nb' `c`\nétat\ngit pull"
    expected = re.compile(pattern)
    for lean in (leanre.constant(pattern), leanre.constant(pattern)):
        assert lean == expected
        assert [m.groupdict() for m in lean.finditer(text)] == [
            m.groupdict() for m in expected.finditer(text)
        ]
        assert lean.split(text) == expected.split(text)


def test_it_works_on_a_python_whose_engine_differs(monkeypatch):
    assert len(leanre.program("a+")) > 1
    monkeypatch.setitem(sys.modules, "_sre", None)
    assert leanre.load(leanre.program("a+")) == re.compile("a+")
