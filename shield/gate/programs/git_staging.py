"""What a line's earlier commands mean for the files that git then stages."""

from __future__ import annotations

import os

from shield.gate import marks, paths
from shield.gate.effects import APPEND, REMOVE, REPLACE
from shield.git.repository import find_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.effects import Staging
    from shield.gate.shell.state import Line, Shell


def foresee(shell: Shell, staging: Staging) -> None:
    writes = shell.effects.writes
    copied = {paths.resolve(write.source) for write in writes if write.source}
    gone = {
        paths.resolve(write.path, follow_last=write.kind != REMOVE)
        for write in writes
        if write.is_sure
        and (write.kind == REMOVE or (write.kind == REPLACE and write.text and marks.is_known(write.text)))
    }
    staging.gone = tuple(path + os.sep for path in gone - copied)
    ignore_file = os.path.join(find_root(shell.cwd) or os.path.normpath(shell.cwd), ".gitignore")
    if shell.line.wrote(ignore_file):
        staging.exclusions = _exclusions(shell.line, ignore_file)


def _exclusions(line: Line, ignore_file: str) -> list[str]:
    """Patterns that undo those which the file loses, and put in force those which it will have."""
    before, writes = _patterns(paths.text_of(ignore_file)), line.written[ignore_file]
    after = _patterns(line.text_of(ignore_file))
    if not all(write.is_sure for write in writes):
        after = [pattern for pattern in after if pattern in before]
    # An edit in place may drop any pattern that it names.
    edits = [write for write in writes if write.kind == APPEND and write.text == marks.UNKNOWN]
    scripts = " ".join(hint for write in edits for hint in write.hints).replace("\\", "")
    after = [pattern for pattern in after if not scripts or pattern.strip("/*.") not in scripts]
    return ["!" + pattern for pattern in before if pattern not in after and pattern[0] != "!"] + after


def _patterns(text: str) -> list[str]:
    lines = (line.strip() for line in text.removeprefix("\ufeff").splitlines())
    return [line for line in lines if line and line[0] != "#" and marks.is_known(line)]
