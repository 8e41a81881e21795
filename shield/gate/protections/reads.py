"""Sensitive files are not printed, copied or sent."""

from __future__ import annotations

import os

from shield.gate import marks, paths
from shield.gate.call import UNKNOWN
from shield.gate.effects import Refusal
from shield.gate.protections.sensitive import SensitiveFiles

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.effects import Effects, Read
    from shield.gate.scene import Scene


def check_reads(scene: Scene, effects: Effects) -> None:
    sensitive = SensitiveFiles(scene)
    exposed = {
        (read.path, read.below, read.shows, read.stored): read for read in effects.reads if read.exposed
    }
    for read in exposed.values():
        if not marks.is_known(read.path):
            effects.grade("reading a path that is not known", UNKNOWN)
        if read.below is None:
            kind = sensitive.reached(read.path, effects.links, read.stored)
            if kind and (read.shows is None or read.shows(read.path)):
                raise _exposure(scene, read, read.path, kind)
            continue
        try:
            for path in read.below():
                # The cheapest test first: by name alone.
                is_shown = sensitive.kind(path, stored=True) and (read.shows is None or read.shows(path))
                if is_shown and (kind := sensitive.kind(path)):
                    raise _exposure(scene, read, path, kind)
        except paths.TreeTooLarge:
            effects.unchecked = f"a folder holds more than {paths.MAX_TREE_ENTRIES:,} entries"


def _exposure(scene: Scene, read: Read, path: str, kind: str) -> Refusal:
    name = scene.shown(path)
    advice = (
        "Name narrower paths, or exclude that file."
        if read.below or read.shows
        else "Use a template such as .env.example, let the program that needs it load it, or ask a person."
        + " `cut -d= -f1` lists its names." * ("env" in os.path.basename(path).split("."))
    )
    action = "send" if read.sent else "print or copy"
    return Refusal(
        f"sensitive-read:{name}", f"This would {action} {name}, which is sensitive ({kind}). {advice}"
    )
