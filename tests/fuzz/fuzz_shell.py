"""The shell analysis: any text gets a decision, and one that does not parse is never called safe."""

import atexit
import shutil
import tempfile

from shield.gate.call import DENY, SAFE, ToolCall
from shield.gate.core import Gate
from shield.gate.shell.syntax import Script
from shield.policy.schema import Policy

SEEDS = [
    b'for f in {a,b}*; do cat "$f" | grep -e x >> ${out:-o}; done',
    b"cat <<EOF 2>&1 | tail\n  $(ls) `id` ${a[1]%.*}\nEOF",
    b"find . \\( -name a -o -type d \\) -exec sh -c 'sed -n 1p $0' {} \\;",
    b"git -c alias.x='!ls' x; tar czf a.tgz b; curl -d @c example.com",
    b"[ $a{b,c} == $ ] && git; cut -d= -f1 a | ssh h 'cat b'; git clean -fd; git diff -3 x",
    b"f() { x=(1 2); printf '%s' \"$@\" $'\\x41'; }; python -c \"open('a', 'w')\"",
]
FOLDER = tempfile.mkdtemp()
atexit.register(shutil.rmtree, FOLDER)


def check(data: bytes) -> None:
    # Without slashes and dots, no glob or search can leave the empty folder.
    command = data.decode("utf-8", "replace").replace("/", "_").replace("..", "_").replace("~", "_")
    gate = Gate(Policy(), {"HOME": FOLDER})
    for tool in ("Bash", "PowerShell"):
        decision = gate.judge(ToolCall(tool, cwd=FOLDER, command=command))
        assert decision.cause != "error", decision.reason
        if tool == "PowerShell" or Script(command).mended:
            assert decision.action == DENY or decision.risk != SAFE
