"""GitHub Copilot CLI. Its payload is in camel case, or in Claude Code's style if the settings are."""

from __future__ import annotations

import os

from shield.gate.adapters import tools
from shield.gate.adapters.base import Adapter, as_text
from shield.gate.adapters.fields import text
from shield.gate.call import NONE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from shield.gate.adapters.base import Reply
    from shield.gate.adapters.fields import Fields


def _view(given: Fields) -> tuple[str, dict[str, Any]]:
    """Of a folder it shows only the names."""
    tool, details = tools.read(given)
    is_listing = all(os.path.isabs(path) and os.path.isdir(path) for path in details["paths"])
    return "Glob" if is_listing else tool, details


def _editor(given: Fields) -> tuple[str, dict[str, Any]]:
    """One tool that views, creates or edits. A patch also arrives here when names are translated."""
    if "input" in given and "path" not in given:
        return tools.patch(given)
    readers = {"view": _view, "create": tools.write}
    return readers.get(text(given, "command"), tools.edit)(given)


class Copilot(Adapter):
    name = "copilot"
    readers = tools.COMMON | {
        "bash": tools.shell,
        "powershell": tools.powershell,
        "write_bash": tools.typed,
        "write_powershell": tools.typed,
        "view": _view,
        "create": tools.write,
        "edit": tools.edit,
        "Edit": _editor,
        "str_replace_editor": _editor,
        "grep": tools.grep,
        "rg": tools.grep,
        "glob": tools.glob,
        "web_fetch": tools.fetch,
        "web_search": tools.named("WebSearch"),
        "task": tools.named("Agent"),
        "skill": tools.named("Skill"),
        "ask_user": tools.named("AskUserQuestion"),
        "update_todo": tools.named("TodoWrite"),
        "report_intent": tools.named("TodoWrite"),
        "read_bash": tools.named("TaskOutput"),
        "read_agent": tools.named("TaskOutput"),
        "list_bash": tools.named("TaskList"),
        "list_agents": tools.named("TaskList"),
        "stop_bash": tools.named("TaskStop"),
    }
    before_events = ("preToolUse", "PreToolUse")
    after_events = ("postToolUse", "PostToolUse", "postToolUseFailure", "PostToolUseFailure")
    project_variable = "COPILOT_PROJECT_DIR"
    scratch_folders = ("session-state",)

    @classmethod
    def home(cls) -> str:
        return os.environ.get("COPILOT_HOME") or super().home()

    def event(self) -> str:
        """A camel-case payload does not name its event."""
        return super().event() or ("postToolUse" if "toolResult" in self.payload else "")

    def can_ask(self) -> bool:
        return not self.event().endswith("Failure")  # which does not show that the call was let through

    def session(self) -> str:
        return text(self.payload, "sessionId", "session_id")

    def tool_name(self) -> str:
        """MCP tools are `server-tool`; no built-in name has a hyphen."""
        name = text(self.payload, "toolName", "tool_name")
        server, hyphen, tool = name.rpartition("-")
        return f"mcp__{server}__{tool}" if hyphen and not name.startswith("mcp__") else name

    def tool_input(self) -> object:
        given = self.payload.get("toolArgs", super().tool_input())
        is_shell = self.tool_name().lower() in ("bash", "powershell")
        if is_shell and isinstance(given, str) and not given.lstrip().startswith("{"):
            return {"command": given}
        return given

    def verdict(self, action: str, reason: str) -> Reply:
        if action == NONE:
            return None
        flat: dict[str, object] = {"permissionDecision": action, "permissionDecisionReason": reason}
        # Copilot in VS Code sends the same payload, and reads only Claude Code's form.
        return flat | (super().verdict(action, reason) or {}) if self.event() == "PreToolUse" else flat

    def output(self) -> object:
        result = self.payload.get("toolResult", self.payload.get("tool_result"))
        if not isinstance(result, dict):
            return result
        return result.get("textResultForLlm", result.get("text_result_for_llm"))

    def replacement(self, output: object) -> Reply:
        return {"modifiedResult": {"resultType": "success", "textResultForLlm": as_text(output)}}
