"""Word expansion, checked against Bash itself."""

import os
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shield.gate.call import ToolCall
from shield.gate.effects import Effects
from shield.gate.scene import Scene
from shield.gate.shell.state import Line, Shell
from shield.gate.shell.walk import run_text
from tests.support import run

PIECES = [
    *(
        "a",
        ".e",
        "/",
        "-",
        "=",
        ",",
        " ",
        "é",
        r"\ ",
        r"\*",
        r"\"",
        "\\\n",
        "''",
        '""',
        "'a b'",
        "'$a'",
        "'\\'",
    ),
    *(
        '"$a"',
        '"$b c"',
        r'"\$a\x"',
        "$a",
        "$b",
        "${a}",
        "${none:-d}",
        "${a%e}",
        "${a#*n}",
        "${a:1:1}",
        "${a/n/m}",
    ),
    *(
        r"$'\x41\101'",
        "{x,y}",
        "{1..3}",
        "'{x,y}'",
        "*.txt",
        "'*'.txt",
        "[fg].txt",
        "$(echo p q)",
        '"$(echo p q)"',
    ),
    *("`echo r`", '"${list[@]}"', "${list[1]}"),
]


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@settings(max_examples=int(os.environ.get("SHIELD_TEST_EXAMPLES", 150)))
@given(pieces=st.lists(st.sampled_from(PIECES), min_size=1, max_size=6))
def test_words_expand_as_in_bash(tmp_path, pieces):
    for name in ("f.txt", "g.txt", ".hidden.txt"):
        (tmp_path / name).touch()
    script = "a=one; b='two three'; list=(u 'v w'); printf '<%s>' start " + "".join(pieces) + " end"
    scene, effects = Scene(ToolCall("Bash", cwd=str(tmp_path)), None, os.environ), Effects()
    output = run_text(Shell(Line(scene, effects), scene.cwd), script).text()
    if effects.worst().risk == "safe" and "\ue000" not in output:
        assert output == run(["bash", "-c", script], tmp_path).stdout
