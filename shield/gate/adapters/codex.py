"""Codex. It takes `ask`, a bare `allow` or an unknown key for a failed hook."""

from __future__ import annotations

import os

from shield.gate.adapters import tools
from shield.gate.adapters.base import RAN_AND_REDACTED, Adapter, as_text
from shield.gate.call import DENY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.adapters.base import Reply


class Codex(Adapter):
    name = "codex"
    readers = tools.COMMON | {
        **dict.fromkeys(("shell", "shell_command", "exec_command", "local_shell"), tools.shell),
        "write_stdin": tools.typed,
        "view_image": tools.read,
        "update_plan": tools.named("TodoWrite"),
        "spawn_agent": tools.named("Agent"),
        "tool_search": tools.named("ToolSearch"),
        "request_user_input": tools.named("AskUserQuestion"),
    }
    directory_keys = ("workdir",)
    scratch_folders = ("memories",)

    @classmethod
    def home(cls) -> str:
        return os.environ.get("CODEX_HOME") or super().home()

    def can_ask(self) -> bool:
        return False

    def verdict(self, action: str, reason: str) -> Reply:
        return super().verdict(action, reason) if action == DENY else None

    def output(self) -> object:
        return self.payload.get("tool_response")

    def replacement(self, output: object) -> Reply:
        return {"decision": "block", "reason": RAN_AND_REDACTED + as_text(output)}
