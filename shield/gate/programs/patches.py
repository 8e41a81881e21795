"""Commands that apply a patch."""

from __future__ import annotations

from shield.gate.effects import APPEND
from shield.gate.programs.git_changes import staging_of
from shield.gate.shell import access
from shield.gate.shell.stream import Stream, unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.shell.command import Command

_PATCH_HEADERS = (
    *("+++ ", "--- ", "rename to ", "rename from "),
    *("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "),
)


def apply(command: Command) -> Stream:
    """`git apply` and `patch`: the files that a patch changes, and the lines that it adds."""
    if command.has("safe"):
        return unknown()
    files = command.args.all("patch")
    text = "".join(command.read(file).text() for file in files or ["-"])
    if command.name.startswith("apply"):  # Codex's own patch command also takes the patch as a word
        text += "\n".join(command.words)
    added: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in text.splitlines():
        if header := next(filter(line.startswith, _PATCH_HEADERS), None):
            name = line.removeprefix(header).partition("\t")[0].strip('"')
            lines = added.setdefault(name[2:] if name.startswith(("a/", "b/")) else name, [])
        elif line.startswith("+"):
            lines.append(line[1:] + "\n")
    for name, lines in added.items():
        if "/" in name or "." in name or lines:
            access.write(command.shell, name, APPEND, Stream("".join(lines)))
    if command.has("stages"):
        command.shell.line.stagings.append(staging_of(command, list(added), untracked=True))
    return unknown()
