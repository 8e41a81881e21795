"""Claude Code."""

from __future__ import annotations

import os

from shield.gate.adapters import tools
from shield.gate.adapters.base import Adapter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from shield.gate.adapters.base import Reply
    from shield.gate.adapters.fields import Fields


def _monitor(given: Fields) -> tuple[str, dict[str, Any]]:
    """Monitor watches either a command or a WebSocket."""
    socket = given.get("ws")
    return tools.fetch(socket) if isinstance(socket, dict) and "command" not in given else tools.shell(given)


class Claude(Adapter):
    name = "claude"
    readers = tools.COMMON | {"Monitor": _monitor}
    after_events = ("PostToolUse", "PostToolUseFailure")
    project_variable = "CLAUDE_PROJECT_DIR"
    scratch_folders = ("plans", "todos", "agent-memory")

    @classmethod
    def home(cls) -> str:
        return os.environ.get("CLAUDE_CONFIG_DIR") or super().home()

    def scratch(self) -> list[str]:
        return super().scratch() + self._memory_folders()

    def _memory_folders(self) -> list[str]:
        """Those of `projects/*/memory` that the call names. The transcripts beside them are not scratch."""
        projects = os.path.join(self.home(), "projects", "")
        given = self.tool_input()
        named = [self.payload.get("transcript_path"), isinstance(given, dict) and given.get("file_path")]
        inside = [path for path in named if isinstance(path, str) and path.startswith(projects)]
        names = {path.removeprefix(projects).partition(os.sep)[0] for path in inside} - {os.pardir}
        return [os.path.join(projects, name, "memory") for name in sorted(names)]

    def output(self) -> object:
        return self.payload.get("tool_response")

    def replacement(self, output: object) -> Reply:
        return {"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": output}}
