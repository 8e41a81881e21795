"""A verdict as GitHub Actions workflow commands, which become annotations.

Every line is a command: the runner obeys `##[...]` anywhere in a line that is not one.
"""

from __future__ import annotations

from shield.model import BLOCK, Finding, Verdict
from shield.report.advice import next_steps
from shield.report.summary import TOOL_NAME, describe, is_in_file, title
from shield.terminal import printable

_MESSAGE_ESCAPES = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_MESSAGE = str.maketrans(_MESSAGE_ESCAPES)
_IN_PROPERTY = str.maketrans(_MESSAGE_ESCAPES | {":": "%3A", ",": "%2C"})


def render(verdict: Verdict) -> str:
    lines = list(map(_annotation, verdict.findings))
    if remarks := [*next_steps(verdict), *verdict.notes]:
        lines.append(_command("notice", {"title": TOOL_NAME}, "\n".join(map(printable, remarks))))
    return "".join(lines)


def _annotation(finding: Finding) -> str:
    properties = {}
    if is_in_file(finding):
        properties["file"] = "".join(char if char in "\r\n" else printable(char) for char in finding.path)
        if finding.line is not None:
            properties["line"] = str(finding.line)
    properties["title"] = f"{title(finding)} ({printable(finding.rule)})"
    revoke = f"\nIf it is real, revoke it: {printable(finding.revoke)}" if finding.revoke else ""
    return _command("error" if finding.level == BLOCK else "warning", properties, describe(finding) + revoke)


def _command(name: str, properties: dict[str, str], message: str) -> str:
    listed = ",".join(f"{key}={value.translate(_IN_PROPERTY)}" for key, value in properties.items())
    return f"::{name} {listed}::{message.translate(_IN_MESSAGE)}\n"
