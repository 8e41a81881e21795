"""Rewrites of valid shell that tree-sitter's grammar rejects, such as `python <<EOF 2>&1 | tail`.

They do not know about quoting, so a line that needed them is never graded better than unknown.
"""

from __future__ import annotations

import re

from shield.gate.shell.syntax import HERE_STRING, is_quoted

_HERE_DOCUMENT = re.compile(rb"""(?<!<)<<(?!<)-?[ \t]*('[^'\n]+'|"[^"\n]+"|\\?[A-Za-z_][\w.-]*)""")
_REWRITES = (
    (rb"<<<[ \t]*", b"< " + HERE_STRING.encode()),
    (rb"\$\(\s*\)|(?<!`)``(?!`)", b"''"),
    (rb"<>[ \t]*([^\s;|&()<>]+)", rb"< \1 9>> \1"),
    (rb"(?<=[\w/. ])[!@+?*]\([^()\s]*\)", b"*"),
    (rb"\b(for \w+) do\b", rb"\1; do"),
)


def mend(source: bytes, inputs: dict[bytes, tuple[bytes, bool]]) -> bytes:
    """Turn here-documents and here-strings into plain input redirections, and drop rare syntax."""
    source = _lift_here_documents(source.replace(b"\r\n", b"\n"), inputs)
    for pattern, replacement in _REWRITES:
        source = re.sub(pattern, replacement, source)
    return source + b"\n"


def _lift_here_documents(source: bytes, inputs: dict[bytes, tuple[bytes, bool]]) -> bytes:
    lines = source.split(b"\n")
    last_seen = {line.lstrip(b"\t"): number for number, line in enumerate(lines)}
    position = 0

    def lift(found: re.Match[bytes]) -> bytes:
        nonlocal position
        delimiter, start = found[1].strip(b"'\"\\"), position
        if last_seen.get(delimiter, -1) < start:
            return found[0]
        while lines[position].lstrip(b"\t") != delimiter:
            position += 1
        name = f"{HERE_STRING}{len(inputs)}{HERE_STRING}".encode()
        inputs[name] = (b"".join(line + b"\n" for line in lines[start:position]), not is_quoted(found[1]))
        position += 1
        return b"< " + name

    kept = []
    while position < len(lines):
        position += 1
        kept.append(_HERE_DOCUMENT.sub(lift, lines[position - 1]))
    return b"\n".join(kept)
