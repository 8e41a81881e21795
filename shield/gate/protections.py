"""The protections that hold in every mode. Each raises a Refusal."""

from __future__ import annotations

import os

from shield.gate import marks, paths
from shield.gate.call import UNKNOWN
from shield.gate.effects import ALTER_TREE, COPY_TREE, REMOVE, TOUCH, Refusal
from shield.gate.refusals import people_only

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.effects import Effects, Read, Write
    from shield.gate.protected import GuardFiles
    from shield.gate.scene import Scene
    from shield.gate.workspace import Workspace


def protect(scene: Scene, effects: Effects) -> list[str]:
    """Apply every protection. Gives the causes that the call was checked for and is free of."""
    cleared = []
    if effects.reads:
        _check_reads(scene, effects)
    if effects.writes:
        from shield.gate.leaks import check_written_secrets
        from shield.gate.protected import GuardFiles
        from shield.gate.workspace import Workspace

        guard, workspace = GuardFiles(scene), Workspace(scene, effects.work_trees)
        for write in {(write.path, write.kind, write.source): write for write in effects.writes}.values():
            _check_place(scene, effects, write, guard, workspace)
        cleared += check_written_secrets(scene, effects)
    if effects.sends:
        from shield.gate.leaks import check_sent_secrets

        check_sent_secrets(scene, effects)
    if effects.urls and scene.policy.gate.allowed_hosts is not None:
        from shield.gate.hosts import check_hosts

        check_hosts(scene.policy, effects.urls)
    if effects.commits or effects.pushes or effects.messages:
        from shield.gate.shipping import check_shipments

        cleared += check_shipments(scene, effects)
    return cleared


def _check_reads(scene: Scene, effects: Effects) -> None:
    from shield.gate.sensitive import SensitiveFiles

    sensitive = SensitiveFiles(scene)
    for read in effects.reads:
        if not read.exposed:
            continue
        if not marks.is_known(read.path):
            effects.grade("reading a path that is not known", UNKNOWN)
        if read.below is None:
            kind = sensitive.reached(read.path, effects.links, read.stored)
            if kind and (read.shows is None or read.shows(read.path)):
                raise _exposure(scene, read, read.path, kind)
            continue
        try:
            for path in read.below():
                if (kind := sensitive.kind(path)) and (read.shows is None or read.shows(path)):
                    raise _exposure(scene, read, path, kind)
        except paths.TreeTooLarge:
            effects.unchecked = f"a folder holds more than {paths.MAX_TREE_ENTRIES:,} entries"


def _exposure(scene: Scene, read: Read, path: str, kind: str) -> Refusal:
    name = scene.shown(path)
    advice = (
        "Name narrower folders, or exclude that file."
        if read.below or read.shows
        else "Use a template such as .env.example, let the program that needs it load it, or ask a person."
    )
    action = "send" if read.sent else "print or copy"
    return Refusal(
        f"sensitive-read:{name}", f"This would {action} {name}, which is sensitive ({kind}). {advice}"
    )


def _check_place(
    scene: Scene, effects: Effects, write: Write, guard: GuardFiles, workspace: Workspace
) -> None:
    spelled = marks.known_part(write.path)
    path = paths.resolve(spelled, effects.links, follow_last=write.kind != REMOVE)
    is_known = marks.is_known(write.path)
    hit = next((each for each in (path, os.path.normpath(spelled)) if guard.holds(each)), None)
    if (
        hit
        and write.kind == TOUCH
        and os.path.isdir(hit)
        and not write.text
        and hit == paths.resolve(scene.cwd)
    ):
        hit = None  # git run from inside one of the guard's folders
    if not hit and is_known and write.kind in (REMOVE, ALTER_TREE):
        hit = next(filter(os.path.lexists, guard.below(path)), None)
    if not hit and write.kind == COPY_TREE:
        copied = (
            each
            for each in guard.below(path)
            if os.path.lexists(f"{write.source}/{paths.relative(each, path)}")
        )
        hit = next(copied, None)
    if hit:
        raise people_only(f"Changing {scene.shown(hit)}")
    if not is_known:
        effects.grade("writing to a path that is not known", UNKNOWN)
        path = paths.resolve(os.path.dirname(write.path.partition(marks.UNKNOWN)[0]), effects.links)
    if not (workspace.may_remove(path) if write.kind == REMOVE and is_known else workspace.holds(path)):
        raise Refusal(
            "outside-workspace",
            f"This would change {path}, which is outside the workspace ({scene.root}). Write inside the "
            "workspace or the temporary folder, or ask a person to add the folder to `gate.writable`.",
        )
