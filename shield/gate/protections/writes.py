"""Writes stay inside the workspace, and away from the guard's files."""

from __future__ import annotations

import os

from shield.gate import marks, paths
from shield.gate.call import UNKNOWN
from shield.gate.effects import ALTER_TREE, COPY_TREE, REMOVE, TOUCH, Refusal
from shield.gate.protections.guard_files import GuardFiles
from shield.gate.protections.workspace import Workspace
from shield.gate.refusals import people_only

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.effects import Effects, Write
    from shield.gate.scene import Scene


def check_places(scene: Scene, effects: Effects) -> None:
    guard, workspace = GuardFiles(scene), Workspace(scene, effects.work_trees)
    for write in {(write.path, write.kind, write.source): write for write in effects.writes}.values():
        spelled = marks.known_part(write.path)
        path = paths.resolve(spelled, effects.links, follow_last=write.kind != REMOVE)
        if hit := _guard_file(scene, guard, write, path):
            raise people_only(f"Changing {scene.shown(hit)}")
        if marks.is_known(write.path):
            is_inside = workspace.may_remove(path) if write.kind == REMOVE else workspace.holds(path)
        else:
            effects.grade("writing to a path that is not known", UNKNOWN)
            path = paths.resolve(os.path.dirname(write.path.partition(marks.UNKNOWN)[0]), effects.links)
            is_inside = workspace.holds(path)
        if not is_inside or workspace.climbs_out(spelled, path):
            raise Refusal(
                f"outside-workspace:{path}",
                f"This would change {path}, which is outside the workspace ({scene.root}). Write inside the "
                "workspace or the temporary folder, or ask a person to add the folder to `gate.writable`.",
            )


def _guard_file(scene: Scene, guard: GuardFiles, write: Write, path: str) -> str | None:
    """The guard's file that a write to a resolved path would change, if any."""
    hit = next(filter(guard.holds, (path, os.path.normpath(marks.known_part(write.path)))), None)
    # git, run from inside one of the guard's folders, counts as touching it.
    if hit and not (write.kind == TOUCH and hit == paths.resolve(scene.cwd)):
        return hit
    if write.kind in (REMOVE, ALTER_TREE) and marks.is_known(write.path):
        return next(filter(os.path.lexists, guard.below(path)), None)
    if write.kind == COPY_TREE:
        sources = {f"{write.source}/{paths.relative(each, path)}": each for each in guard.below(path)}
        return next((each for source, each in sources.items() if os.path.lexists(source)), None)
    return None
