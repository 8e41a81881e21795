"""A verdict for programs."""

from __future__ import annotations

from shield.leanjson import dumps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.model import Verdict

FORMAT_VERSION = 1


def render(verdict: Verdict) -> str:
    document = {
        "version": FORMAT_VERSION,
        "exit_code": verdict.exit_code,
        "findings": [finding.as_dict() for finding in verdict.findings],
        "excused": [finding.as_dict() | {"excused_by": excuse} for finding, excuse in verdict.excused],
        "notes": verdict.notes,
    }
    return dumps(document) + "\n"


def render_lines(verdict: Verdict) -> str:
    return "".join(dumps(finding.as_dict()) + "\n" for finding in verdict.findings)
