"""Named steps, which limit the tools and paths of one stage of a workflow."""

from __future__ import annotations

import os

from shield import globs
from shield.errors import PolicyError
from shield.gate import paths
from shield.gate.effects import ALTER_TREE, REMOVE, Refusal
from shield.gate.permissions import rules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from shield.gate.effects import Effects
    from shield.gate.scene import Scene
    from shield.policy.gate_schema import Step


def check_step(scene: Scene, effects: Effects, name: str) -> None:
    step = scene.policy.gate.steps.get(name)
    if step is None:
        raise PolicyError(f"SHIELD_STEP names the step {name!r}, but no policy has [gate.steps.{name}]")
    if step.manual:
        why = f"The step {name} is manual: a person takes every action. Say what should be done, and stop."
        raise _refusal(step, "manual", why)
    if step.tools is not None and not rules.covers(step.tools, scene, effects):
        raise _refusal(
            step, "step", f"The step {name} may use only these tools: {', '.join(step.tools) or 'none'}."
        )
    if step.restricted_paths and (path := next(_restricted(scene, effects, step), None)):
        raise _refusal(
            step, "step", f"The step {name} may not use {scene.shown(path)}. Leave it to a later step."
        )


def _restricted(scene: Scene, effects: Effects, step: Step) -> Iterator[str]:
    from shield.gate.protections.workspace import work_trees

    roots = work_trees(scene.root)

    def is_restricted(path: str) -> bool:
        names = [paths.relative(path, root) for root in roots if paths.is_within(path, root)]
        return any(globs.matches(step.restricted_paths, name) for name in names)

    yield from filter(is_restricted, rules.written_paths(effects))
    yield from (path for path, shows in rules.read_paths(effects) if is_restricted(path) and shows())
    for write in effects.writes:
        if write.kind in (REMOVE, ALTER_TREE) and os.path.isdir(write.path):
            yield from filter(is_restricted, paths.files_below(paths.resolve(write.path)))


def _refusal(step: Step, cause: str, why: str) -> Refusal:
    return Refusal(cause, why if step.explain else "This action is not available. Carry on without it.")
