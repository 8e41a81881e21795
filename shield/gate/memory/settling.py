"""What earlier calls of a run mean for this one: approvals, repeated blocks, and the record of it all."""

from __future__ import annotations

from shield import audit
from shield.gate.call import ALLOW, ASK, DENY, NONE, SAFE, Decision
from shield.gate.memory.description import describe
from shield.gate.memory.store import APPROVED, ASKED, BLOCKS, HALTED, Run, digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from shield.gate.call import ToolCall
    from shield.policy.schema import Policy

HANDED_OVER, APPROVED_EARLIER = "handed-over", "approved"
# A request's id is this many hex digits of its run and of its call: too few to confirm a guessed secret.
ID_DIGITS = 5

# What a shell call says about itself, which a model rewords each time; and what the call has elsewhere.
_INCIDENTAL_KEYS = frozenset(
    ("description", "justification", "riskLevel", "riskLevelReason", "timeout", "initial_wait", "delay_ms")
) | {"command", "cwd", "working_directory", "dir_path"}


def settle(call: ToolCall, decision: Decision, policy: Policy) -> Decision:
    """The final decision, which is also recorded. An approval lifts a question, never a denial."""
    run, described = _run_of(call), describe(call, decision, policy)
    approval: dict[str, Any] = {}
    if run.exists():
        _forgive(run, decision)
        run.remove(ASKED + _identity(call))  # so that an old question cannot pass for an answered one
    if run.has(HALTED) and (decision.action == DENY or decision.risk != SAFE):
        decision = _hand_over(run, decision)
    elif decision.action == DENY and decision.cause != "error":
        decision = _count_block(run, call, decision, described, policy.gate.require_human_after)
    elif decision.action == ASK:
        if granted := run.get(APPROVED + _identity(call)):
            approval = {key: granted.get(key) for key in ("request", "approved_by", "approved_at")}
            decision = _approved(call, decision, policy)
        else:
            decision = _ask(run, call, decision, described)
    if decision.cause in (HANDED_OVER, APPROVED_EARLIER):
        described |= {"cause": decision.cause, "reason": decision.reason}
    audit.record("decision", decision=decision.action, risk=decision.risk, **described, **approval)
    return decision


def note_ran(call: ToolCall) -> None:
    """A call ran after the runtime was told to ask about it, so a person approved it at the prompt."""
    run = _run_of(call)
    if run.exists() and (request := run.get(ASKED + _identity(call))):
        grant(run, _identity(call), request, "prompt")


def grant(run: Run, identity: str, request: dict[str, Any], via: str) -> bool:
    approval = request | {"approved_by": person(), "approved_at": audit.timestamp(), "via": via}
    if kept := run.put(APPROVED + identity, approval):
        run.remove(ASKED + identity)
        audit.record("approval", **approval)
    return kept


def person() -> str:
    import getpass

    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"  # a container's user may have no name


def request_id(run: Run, identity: str = "") -> str:
    return run.key[:ID_DIGITS] + identity[:ID_DIGITS]


def _run_of(call: ToolCall) -> Run:
    """Calls that name no session share one run for each workspace."""
    return Run(digest(call.runtime, call.session or [call.workspace or call.cwd]))


def _identity(call: ToolCall) -> str:
    changes = [(c.path, c.content, c.edits, c.delete, c.move_to) for c in call.changes]
    raw = {key: value for key, value in call.raw.items() if not (call.command and key in _INCIDENTAL_KEYS)}
    searched = (call.pattern, list(call.globs), call.names_only)
    return digest(
        call.tool, call.cwd, call.command, list(call.paths), list(call.urls), changes, searched, raw
    )


def _ask(run: Run, call: ToolCall, decision: Decision, described: dict[str, Any]) -> Decision:
    identity = _identity(call)
    request = request_id(run, identity)
    run.put(ASKED + identity, described | {"request": request, "asked_at": audit.timestamp()})
    how = f"A person can approve this exact call by running `shield approve {request}` in their own terminal."
    return _changed(decision, ASK, f"{decision.reason} {how}", decision.cause)


def _approved(call: ToolCall, decision: Decision, policy: Policy) -> Decision:
    """With no mode in the policy, Shield drops its own question and leaves the runtime's prompts alone."""
    action = NONE if call.has_prompts and policy.gate.mode is None else ALLOW
    return _changed(decision, action, "A person approved this call earlier in the run.", APPROVED_EARLIER)


def _count_block(
    run: Run, call: ToolCall, decision: Decision, described: dict[str, Any], limit: int
) -> Decision:
    """Each hook has its own tally, since a runtime may put one call through two of them."""
    blocks = run.count(f"{BLOCKS}{digest(decision.cause)}-{digest(call.origin)}")
    if blocks < limit:
        return decision
    halt = described | {"request": request_id(run), "asked_at": audit.timestamp(), "blocks": blocks}
    run.put(HALTED, halt)
    audit.record("escalation", **halt)
    return _hand_over(run, decision)


def _hand_over(run: Run, decision: Decision) -> Decision:
    notice = (
        "Stop now and hand over to a person: this run was blocked repeatedly for the same cause. "
        "Tell them what you tried and why, and do not look for another way. Nothing can be changed or "
        f"shipped until a human reviews it and runs `shield approve {request_id(run)}` in their own terminal."
    )
    if decision.action == DENY:
        return _changed(decision, DENY, f"{decision.reason}\n{notice}", decision.cause)
    return _changed(decision, DENY, notice, HANDED_OVER)


def _forgive(run: Run, decision: Decision) -> None:
    """A call that is free of what was blocked before shows a real fix."""
    for cause in decision.cleared:
        run.remove(*run.entries(BLOCKS + digest(cause)))


def _changed(decision: Decision, action: str, reason: str, cause: str) -> Decision:
    return Decision(action, reason, cause, decision.risk, decision.cleared)
