"""The decision core, which every runtime's hook and any harness calls."""

from __future__ import annotations

import os

from shield.errors import explain
from shield.gate import memory, paths
from shield.gate.call import ASK, DENY, UNKNOWN, Decision
from shield.gate.effects import Effects, Refusal
from shield.gate.permissions.modes import apply_mode, effective_mode
from shield.gate.refusals import past_limit
from shield.gate.scene import Scene
from shield.gate.tools import effects_of
from shield.policy.schema import Policy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from shield.gate.call import ToolCall


class Gate:
    """Decides tool calls. Without a policy, each call is judged by that of its workspace.

    `environ` is the environment that the agent's commands will run in.
    """

    def __init__(self, policy: Policy | None = None, environ: Mapping[str, str] | None = None) -> None:
        self._policy = policy
        self._environ = os.environ if environ is None else environ

    def decide(self, call: ToolCall) -> Decision:
        """The decision, with the run's approvals and earlier blocks taken into account. It is recorded."""
        decision, policy = self._judge(call)
        return memory.settle(call, decision, policy)

    def judge(self, call: ToolCall) -> Decision:
        """What the rules alone say of a call. Nothing is remembered."""
        return self._judge(call)[0]

    def _judge(self, call: ToolCall) -> tuple[Decision, Policy]:
        policy = Policy()
        try:
            scene = Scene(call, self._policy, self._environ)
            policy = scene.policy
            decision = _apply_rules(scene)
            if decision.action == DENY or (decision.action == ASK and decision.risk == UNKNOWN):
                # These quote the call's own words.
                decision.reason, decision.cause = (
                    scene.redacted(decision.reason),
                    scene.redacted(decision.cause),
                )
        except Exception as error:
            reason = f"Shield could not check this call, so it is denied: {explain(error)}. Tell a person."
            decision = Decision(DENY, reason, "error")
        return decision, policy


def _apply_rules(scene: Scene) -> Decision:
    gate = scene.policy.gate
    mode = effective_mode(scene.policy, scene.environ, scene.call.has_prompts)
    effects: Effects | None = None
    try:
        try:
            effects = effects_of(scene)
            if step := scene.environ.get("SHIELD_STEP"):
                from shield.gate.permissions.steps import check_step

                check_step(scene, effects, step)
            cleared = _protect(scene, effects)
            if effects.unchecked:
                effects.grade("a call that Shield cannot fully check", UNKNOWN)
            if gate.deny:
                _check_deny_rules(scene, effects)
            decision = apply_mode(scene, effects, mode)
        except paths.TreeTooLarge:
            raise past_limit(f"a folder of more than {paths.MAX_TREE_ENTRIES:,} entries") from None
        except RecursionError:
            raise past_limit("a command that nests this deeply") from None
    except Refusal as refusal:
        return Decision(DENY, refusal.reason, refusal.cause, effects.worst().risk if effects else UNKNOWN)
    decision.risk, decision.cleared = effects.worst().risk, cleared
    return decision


def _protect(scene: Scene, effects: Effects) -> list[str]:
    """Gives the causes that the call was checked for and is free of. Each check is loaded only if needed."""
    cleared = []
    if effects.reads:
        from shield.gate.protections.reads import check_reads

        check_reads(scene, effects)
    if effects.writes:
        from shield.gate.protections.leaks import check_written_secrets
        from shield.gate.protections.writes import check_places

        check_places(scene, effects)
        cleared += check_written_secrets(scene, effects)
    if effects.sends:
        from shield.gate.protections.leaks import check_sent_secrets

        check_sent_secrets(scene, effects)
    if effects.urls and scene.policy.gate.allowed_hosts is not None:
        from shield.gate.permissions.hosts import check_hosts

        check_hosts(scene.policy, effects.urls)
    if effects.commits or effects.pushes or effects.messages:
        from shield.gate.protections.shipping import check_shipments

        cleared += check_shipments(scene, effects)
    return cleared


def _check_deny_rules(scene: Scene, effects: Effects) -> None:
    from shield.gate.permissions.rules import first_match

    if rule := first_match(scene.policy.gate.deny, scene, effects):
        raise Refusal(f"rule:{rule}", f"The policy denies {rule}. Do without it, or ask a person to do it.")
