"""Cursor. Besides its general tool events it has one each for the shell, MCP and reading."""

from __future__ import annotations

import os

from shield.gate.adapters import tools
from shield.gate.adapters.base import Adapter
from shield.gate.adapters.fields import decoded, text, texts
from shield.gate.call import ALLOW, NONE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.adapters.base import Reply

_SHELL_EVENTS = ("beforeShellExecution", "afterShellExecution")
_MCP_EVENTS = ("beforeMCPExecution", "afterMCPExecution")
_READ_EVENTS = ("beforeReadFile", "beforeTabFileRead")


class Cursor(Adapter):
    name = "cursor"
    readers = tools.COMMON | {
        "Shell": tools.shell,
        "ReadFile": tools.read,
        "StrReplace": tools.edit,
        "ApplyPatch": tools.patch,
        "Delete": tools.delete,
        "List": tools.glob,
    }
    before_events = ("preToolUse", "beforeShellExecution", "beforeMCPExecution", *_READ_EVENTS)
    after_events = ("postToolUse", "postToolUseFailure", "afterShellExecution", "afterMCPExecution")
    project_variable = "CURSOR_PROJECT_DIR"
    directory_keys = ("working_directory", "cwd")
    scratch_folders = ("plans", "projects")

    def can_ask(self) -> bool:
        return self.event() in _SHELL_EVENTS + _MCP_EVENTS

    def session(self) -> str:
        return text(self.payload, "conversation_id", "session_id")

    def workspace(self) -> str | None:
        """Of a window's several roots, the one that the call works in."""
        roots = texts(self.payload, "workspace_roots")
        cwd = os.path.join(text(self.payload, "cwd"), "")
        holding = [root for root in roots if cwd.startswith(os.path.join(root, ""))]
        return next(iter(holding + roots), super().workspace())

    def scratch(self) -> list[str]:
        other_roots = [root for root in texts(self.payload, "workspace_roots") if root != self.workspace()]
        return super().scratch() + other_roots

    def tool_name(self) -> str:
        if self.event() in _SHELL_EVENTS:
            return "Shell"
        if self.event() in _READ_EVENTS:
            return "Read"
        name = super().tool_name()
        if name and (self.event() in _MCP_EVENTS or name.startswith("MCP:")):
            server = text(self.payload, "mcp_server_name") or "unknown"
            return f"mcp__{server}__{name.removeprefix('MCP:')}"
        return name

    def tool_input(self) -> object:
        if self.event() in _SHELL_EVENTS:
            return {"command": self.payload.get("command")}
        if self.event() in _READ_EVENTS:
            return {"file_path": self.payload.get("file_path")}
        return super().tool_input()

    def verdict(self, action: str, reason: str) -> Reply:
        """A reply without `permission` is an error to Cursor, so no objection has to be `allow`."""
        if action in (ALLOW, NONE):
            return {"permission": ALLOW}
        return {"permission": action, "user_message": reason, "agent_message": reason}

    def output(self) -> object:
        is_mcp = self.event() == "postToolUse" and str(self.payload.get("tool_name")).startswith(
            ("MCP:", "mcp_")
        )
        return decoded(self.payload.get("tool_output")) if is_mcp else None

    def replacement(self, output: object) -> Reply:
        return {"updated_mcp_tool_output": output}

    def silence(self) -> Reply:
        return {"continue": True} if self.event() == "beforeSubmitPrompt" else {}
