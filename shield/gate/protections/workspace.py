"""Where an agent may write."""

from __future__ import annotations

import os

from shield.gate import paths
from shield.gate.protections.guard_files import git_folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.scene import Scene


def temporary_folders(scene: Scene) -> list[str]:
    named = [scene.environ.get(name, "") for name in ("TMPDIR", "TEMP", "TMP")]
    return [os.path.realpath(folder) for folder in (*named, "/tmp", "/var/tmp") if os.path.isabs(folder)]


def work_trees(root: str) -> list[str]:
    """The repository's work trees and git directories."""
    folders = git_folders(root)
    shared = folders[-1]
    if os.path.basename(shared) == ".git":
        folders.append(os.path.dirname(shared))
    linked = os.path.join(shared, "worktrees")
    for name in os.listdir(linked) if os.path.isdir(linked) else ():
        entry = os.path.join(linked, name)
        pointer = os.fsdecode(
            (paths.content_of(os.path.join(entry, "gitdir"), paths.MAX_PATH_LENGTH) or b"").strip()
        )
        tree = os.path.dirname(os.path.realpath(os.path.join(entry, pointer.partition("\0")[0])))
        if git_folders(tree)[0] == entry:  # it counts only if it points back
            folders.append(tree)
    return [root, *folders]


class Workspace:
    def __init__(self, scene: Scene, new_work_trees: list[str]) -> None:
        extra = [*new_work_trees, *scene.policy.gate.writable, *scene.call.scratch]
        self._own = work_trees(scene.root) + [os.path.realpath(scene.path(folder)) for folder in extra]
        self._temporary = temporary_folders(scene)
        # These are outside even where they lie under the temporary folder.
        self._outside = [os.path.dirname(scene.root), scene.home]

    def holds(self, path: str) -> bool:
        """Whether a resolved path may be written to."""
        if any(paths.is_within(path, folder) for folder in self._own):
            return True
        return any(
            paths.is_within(path, temporary)
            and not any(
                paths.is_within(path, folder) and not paths.is_within(temporary, folder)
                for folder in self._outside
            )
            for temporary in self._temporary
        )

    def may_remove(self, path: str) -> bool:
        """Likewise for taking an entry away, with everything below it."""
        is_above = path in self._temporary or any(paths.is_within(folder, path) for folder in self._outside)
        return self.holds(path) and not is_above

    def climbs_out(self, spelled: str, path: str) -> bool:
        """Whether a path leaves the workspace for its parent, which may be the temporary folder itself."""
        root, parent = self._own[0], self._outside[0]
        is_own = any(paths.is_within(path, folder) for folder in self._own)
        return (
            parent in self._temporary
            and paths.is_within(spelled, root)
            and not is_own
            and (paths.is_within(path, parent))
        )
