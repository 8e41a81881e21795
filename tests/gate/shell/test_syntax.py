"""Where commands begin, checked against Bash's own parser. Bash only prints the text back."""

import os
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shield.gate.call import ToolCall
from shield.gate.scene import Scene
from shield.gate.tools import effects_of
from tests.support import run

STARTS = ["echo ", "x=1 ", "export ", "[ a ] ", "[ ", ""]
WORDS = [
    *[
        r"a",
        r"==",
        r"=~",
        r"=",
        r"!",
        r"--",
        r"#x",
        r"a#",
        r"$",
        r"$a",
        r"'c'",
        r"{",
        r"}",
        r"[",
        r"]",
        r"[[",
        r"*",
        r"a=",
        r"2>x",
        r">y",
        r"$(a)",
        r"${a}",
        r"in",
        r"do",
        r"\$",
    ],
    "\\\n",
    "\r",
]
BREAKS = ["\n", "; ", " && ", " | ", " & "]


@settings(max_examples=int(os.environ.get("SHIELD_TEST_EXAMPLES", 300)))
@given(
    start=st.sampled_from(STARTS),
    words=st.lists(st.sampled_from(WORDS), min_size=1, max_size=3),
    separator=st.sampled_from(BREAKS),
    end=st.sampled_from(["", " ]", "\nls"]),
)
def test_a_command_that_bash_sees_is_not_missed(tmp_path, start, words, separator, end):
    text = f"{start}{' '.join(words)}{separator}marker q{end}"
    effects = effects_of(Scene(ToolCall("Bash", cwd=str(tmp_path), command=text), None, os.environ))
    if not effects.unchecked and not any(part.words[:1] == ["marker"] for part in effects.parts):
        (tmp_path / "script").write_bytes(text.encode())
        printed = run(["bash", "--pretty-print", tmp_path / "script"], input=b"")
        if b"--pretty-print" in printed.stderr:
            pytest.skip("needs Bash 5")
        assert printed.returncode or not re.search(rb"(?m)(^|[;&|] )marker", printed.stdout)
