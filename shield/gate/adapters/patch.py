"""The `*** Begin Patch` format, in which OpenAI's models edit files."""

from __future__ import annotations

from shield.errors import ShieldError
from shield.gate.call import FileChange

_ADD, _UPDATE, _DELETE = "*** Add File:", "*** Update File:", "*** Delete File:"
_MOVE = "*** Move to:"


def parse_patch(patch: str) -> list[FileChange]:
    sections: list[tuple[str, str, list[str]]] = []
    for line in patch.replace("\r\n", "\n").split("\n"):
        # A header may be indented, except inside an update, where a space starts a line of context.
        is_context = line.startswith(" ") and sections and sections[-1][0] == _UPDATE
        bare = line.strip()
        if not is_context and bare.startswith((_ADD, _UPDATE, _DELETE)):
            header, colon, path = bare.partition(":")
            sections.append((header + colon, path.strip(), []))
        elif sections:
            sections[-1][2].append(line)
    if not sections or not all(path for _, path, _ in sections):
        raise ShieldError("the patch names no file; start each with `*** Add File:` or `*** Update File:`")
    return [_change(*section) for section in sections]


def _change(header: str, path: str, body: list[str]) -> FileChange:
    if header == _DELETE:
        return FileChange(path, delete=True)
    if header == _ADD:
        return FileChange(path, content="".join(f"{line[1:]}\n" for line in body if line.startswith("+")))
    targets = [line.removeprefix(_MOVE).strip() for line in body if line.startswith(_MOVE)]
    if len(targets) > 1:
        raise ShieldError("the patch moves one file twice")
    return FileChange(path, edits=_edits(body), move_to=targets[0] if targets else None)


def _edits(body: list[str]) -> list[tuple[str, str]]:
    """Each hunk as the text that it replaces and the text that it leaves."""
    edits = []
    old: list[str] = []
    new: list[str] = []
    for line in [*body, "@@"]:
        if line.startswith(("@@", "***")):
            if old != new:
                edits.append(("".join(old), "".join(new)))
            old, new = [], []
            continue
        if not line.startswith("+"):
            old.append(f"{line[1:]}\n")
        if not line.startswith("-"):
            new.append(f"{line[1:]}\n")
    return edits
