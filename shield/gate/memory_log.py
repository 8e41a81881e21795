"""The gate's entries in the audit log."""

from __future__ import annotations

from shield import audit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from shield.gate.call import Decision, ToolCall
    from shield.policy.schema import Policy


def describe(call: ToolCall, policy: Policy) -> dict[str, Any]:
    """Who wanted to do what and where, redacted. What a call would write is never kept."""
    from shield.redact.redactor import Redactor

    redactor = Redactor.from_policy(policy)
    return {
        "runtime": call.runtime,
        "session": call.session,
        "repository": call.workspace or call.cwd,
        "tool": call.tool,
        "call": redactor.text(_subject(call)),
    }


def _subject(call: ToolCall) -> str:
    paths = [path for change in call.changes for path in (change.path, change.move_to) if path]
    return call.command or " ".join(filter(None, [call.pattern, *call.paths, *paths, *call.urls]))


def record_decision(described: dict[str, Any], decision: Decision, **more: object) -> None:
    why = {"cause": decision.cause, "reason": decision.reason} if decision.cause else {}
    audit.record("decision", decision=decision.action, risk=decision.risk, **described, **why, **more)


def record_redaction(runtime: str, session: str, repository: str) -> None:
    audit.record("redaction", runtime=runtime, session=session, repository=repository)
