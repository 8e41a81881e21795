"""The circumstances of one call: who makes it, where, and under which policy."""

from __future__ import annotations

import os

from shield.gate import marks, paths
from shield.git.repository import find_root
from shield.model import BLOCK
from shield.policy.load import load_policy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from shield.detect.detector import Detector
    from shield.gate.call import ToolCall
    from shield.model import Match
    from shield.policy.schema import Policy


class Scene:
    """`root` is the workspace: the repository of the agent's project folder, or else that folder."""

    def __init__(self, call: ToolCall, policy: Policy | None, environ: Mapping[str, str]) -> None:
        self.call = call
        self.environ = environ
        self.cwd = os.path.abspath(call.cwd)
        self.home = os.path.realpath(environ.get("HOME") or os.path.expanduser("~"))
        project = os.path.realpath(call.workspace or self.cwd)
        self.root = find_root(project) or project
        self.policy = policy or load_policy(self.root)
        self._detector: Detector | None = None

    def path(self, word: str) -> str:
        return paths.absolute(word, self.cwd, self.home)

    def shown(self, path: str) -> str:
        """A path as a message names it."""
        path = os.path.normpath(marks.known_part(path, "*"))
        for folder, prefix in ((self.root, ""), (self.home, "~/")):
            if path != folder and paths.is_within(path, folder):
                return prefix + paths.relative(path, folder)
        return path

    def matches(self, text: bytes, path: str = "") -> list[Match]:
        """Everything in the text that may be a secret."""
        if self._detector is None:
            from shield.detect.detector import Detector

            self._detector = Detector(self.policy)
        return self._detector.find(text, path)

    def secrets(self, text: str, path: str = "") -> list[Match]:
        """The secrets that are certain enough to block."""
        found = self.matches(marks.encode(marks.known_part(text, "$X")), path)
        return [match for match in found if match.level == BLOCK]

    def redacted(self, text: str) -> str:
        data = marks.encode(marks.known_part(text, "*"))
        for match in reversed(self.matches(data)):
            data = data[: match.start] + b"[redacted]" + data[match.end :]
        return data.decode("utf-8", "replace")
