"""Permission modes: what becomes of a call that no protection or deny rule stops."""

from __future__ import annotations

from shield.errors import PolicyError
from shield.gate.call import ALLOW, ASK, DENY, LOW, NONE, SAFE, Decision
from shield.gate.refusals import SELF_PROTECT, UNREADABLE
from shield.gate.tools import SHELLS
from shield.policy.gate_schema import AUTO_APPROVAL, FULL_ACCESS, ISOLATING, PLAN, REQUEST_APPROVAL
from shield.policy.settings import REPOSITORY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from shield.gate.effects import Effects
    from shield.gate.scene import Scene
    from shield.policy.schema import Policy

# The grades that need no allow rule.
_UNASKED: dict[str | None, tuple[str, ...]] = {PLAN: (SAFE,), AUTO_APPROVAL: (SAFE, LOW)}


def effective_mode(policy: Policy, environ: Mapping[str, str], has_prompts: bool) -> str | None:
    """The mode in force. None where the runtime's own prompts take its place."""
    mode = policy.gate.mode
    if mode == FULL_ACCESS and policy.gate.containment not in ISOLATING:
        raise PolicyError(
            'gate.mode = "full_access" needs gate.containment to be sandbox, container or vm, '
            "in the user's or the organisation's policy"
        )
    if environ.get("SHIELD_SCHEDULED", "").lower() not in ("", "0", "false") and mode != PLAN:
        return REQUEST_APPROVAL
    return mode or (None if has_prompts else AUTO_APPROVAL)


def _may_skip_prompts(scene: Scene) -> bool:
    """Whether the user or the organisation chose a mode that runs calls unasked."""
    chosen = [mode for layer, mode in scene.policy.offers.get("gate.mode", ()) if layer != REPOSITORY]
    return bool(chosen) and all(mode in (AUTO_APPROVAL, FULL_ACCESS) for mode in chosen)


def apply_mode(scene: Scene, effects: Effects, mode: str | None) -> Decision:
    gate, worst = scene.policy.gate, effects.worst()
    asked, allowed = None, False
    if gate.ask or gate.allow:
        from shield.gate.permissions import rules

        asked = rules.first_match(gate.ask, scene, effects)
        allowed = not effects.unchecked and rules.covers(gate.allow, scene, effects, _UNASKED.get(mode, ()))
    if mode == PLAN and worst.risk != SAFE and not allowed:
        reason = f"Plan mode allows only read-only calls, and {worst.label} is graded {worst.risk}."
        return Decision(DENY, f"{reason} Put the change in your plan instead.", f"mode:{worst.label}")
    if effects.unchecked:
        reason = f"Shield could not check all of this call: {effects.unchecked}."
        if mode == FULL_ACCESS:
            return Decision(DENY, f"{reason} Rewrite it as smaller, plainer calls.", UNREADABLE)
        return Decision(ASK, reason, UNREADABLE)
    if effects.swept:
        name = scene.shown(effects.swept)
        reason = (
            f"This would also take away {name}, which is untracked and holds the guard. Name narrower paths."
        )
        return Decision(DENY if mode == FULL_ACCESS else ASK, reason, SELF_PROTECT)
    if asked:
        return Decision(ASK, f"The policy asks for approval of {asked}.", f"rule:{asked}")
    if allowed:
        return Decision(ALLOW, "An allow rule covers this call.")
    if mode == REQUEST_APPROVAL and (worst.risk != SAFE or scene.call.tool in SHELLS):
        return Decision(ASK, "In request_approval mode, every write and command needs approval.", "mode")
    if mode == AUTO_APPROVAL and worst.risk not in (SAFE, LOW):
        return Decision(ASK, f"This needs approval, because {worst.label} is graded {worst.risk}.", "mode")
    vouches = not scene.call.has_prompts or (mode != REQUEST_APPROVAL and _may_skip_prompts(scene))
    return Decision(ALLOW, f"Graded {worst.risk}.") if vouches else Decision(NONE)
