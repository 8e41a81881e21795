import re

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
