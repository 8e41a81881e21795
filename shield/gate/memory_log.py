"""What the gate keeps of a call, in the audit log and in its own state."""

from __future__ import annotations

from shield.redact.redactor import Redactor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.call import Decision, ToolCall
    from shield.policy.schema import Policy

# Only the start of a text is kept, and this is more than the longest secret that could begin there.
_READ = 80_000
_KEPT = 1900


def describe(call: ToolCall, decision: Decision, policy: Policy) -> dict[str, str]:
    """Who wanted to do what, where, and why it was stopped; redacted. What a call would write is never kept."""
    fields = {
        "runtime": call.runtime,
        "session": call.session,
        "repository": call.workspace or call.cwd,
        "tool": call.tool,
        # After an error the policy may be unread, and with it which values are secret.
        "call": "" if decision.cause == "error" else _subject(call),
        "cause": decision.cause,
        "reason": decision.reason,
    }
    redactor = Redactor.from_policy(policy, warnings=True)
    return {name: _cut(redactor.text(text[:_READ])) for name, text in fields.items()}


def _subject(call: ToolCall) -> str:
    paths = [path for change in call.changes for path in (change.path, change.move_to) if path]
    return call.command or " ".join(filter(None, [call.pattern, *call.paths, *paths, *call.urls]))


def _cut(text: str) -> str:
    return text if len(text) <= _KEPT else f"{text[:_KEPT]} ... (cut short)"
