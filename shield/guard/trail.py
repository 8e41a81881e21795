"""What the guard writes to the audit log."""

from __future__ import annotations

import os

from shield import audit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from shield.model import Finding, Verdict

_KEPT_FIELDS = ("rule", "path", "line", "commit", "fingerprint")
_USER_VARIABLES = ("GL_USERNAME", "GITEA_PUSHER_NAME", "REMOTE_USER", "LOGNAME", "USER", "USERNAME")


def record_verdict(root: str, verdict: Verdict) -> None:
    if verdict.blocking:
        record(
            "override" if verdict.overridden else "block",
            root,
            verdict.agent,
            verdict.operation,
            verdict.blocking,
        )
    record_exceptions(root, verdict)


def record_exceptions(root: str, verdict: Verdict) -> None:
    for reason in dict.fromkeys(reason for _, reason in verdict.excused):
        findings = (finding for finding, excuse in verdict.excused if excuse == reason)
        record("exception", root, verdict.agent, verdict.operation, findings, f"excused by {reason}")


def record(
    event: str, root: str, agent: str | None, operation: str, findings: Iterable[Finding], reason: str = ""
) -> None:
    audit.record(
        event,
        repository=root,
        actor=agent or ("pusher" if operation == "receive" else "person"),
        user=next(filter(None, map(os.environ.get, _USER_VARIABLES)), ""),
        operation=operation,
        findings=[{name: getattr(finding, name) for name in _KEPT_FIELDS} for finding in findings],
        reason=reason,
    )
