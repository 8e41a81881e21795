"""Which files an agent must not see: the commit guard's sensitive paths, and the user's credential stores."""

from __future__ import annotations

import os

from shield import globs
from shield.cache import load_data
from shield.detect.paths import path_rule
from shield.gate import marks, paths
from shield.model import BLOCK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.scene import Scene

_HEAD_BYTES = 64 << 10


def credential_stores(home: str) -> list[str]:
    """The files and folders under a home folder in which tools keep credentials."""
    return [os.path.join(home, *name.split("/")) for name in load_data("gate.toml")["credentials"]["home"]]


class SensitiveFiles:
    def __init__(self, scene: Scene) -> None:
        listed = load_data("gate.toml")["credentials"]
        self._scene = scene
        stores = [*credential_stores(scene.home), *listed["system"]]
        # Folded, since macOS and Windows open `.SSH` as `.ssh`; the slash keeps `.aws` from matching `.awsx`.
        self._stores = tuple(store.lower() + os.sep for store in stores)
        self._root = os.path.join(scene.root, "").lower()
        self._listed = scene.policy.scan.sensitive_paths
        self._public = tuple(listed["public"])

    def kind(self, path: str, stored: bool = False) -> str | None:
        """What makes a normalised path sensitive, if anything does."""
        folded = path.lower()
        if (folded + os.sep).startswith(self._stores) and not paths.slashed(folded).endswith(self._public):
            return "a credential store"
        if folded.startswith("/proc/") and folded.endswith("/environ"):
            return "a process's environment"
        name = paths.relative(path, self._scene.root if folded.startswith(self._root) else "")
        if self._listed and globs.matches(self._listed, name):
            return "listed in scan.sensitive_paths"
        rule = path_rule(name)
        if rule and not stored:
            if os.path.isdir(path):
                return None  # a virtual environment called .env, say
            if (head := paths.content_of(path, _HEAD_BYTES)) is not None:
                rule = path_rule(name, lambda: head)
            elif rule.content == "login":
                return None  # a project's .npmrc seldom holds one, and this one is not there
        return rule.name if rule and rule.level == BLOCK else None

    def reached(self, path: str, links: dict[str, str] | None = None, stored: bool = False) -> str | None:
        """Likewise for a path as a command spells it: by its own name or by what it links to."""
        path = marks.known_part(path)
        for spelling in dict.fromkeys((paths.resolve(path, links, False), paths.resolve(path, links))):
            if kind := self.kind(spelling, stored):
                return kind
        return self.kind(os.path.normpath(path), stored)
