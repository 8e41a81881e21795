"""Gemini CLI."""

from __future__ import annotations

import os

from shield.gate.adapters import tools
from shield.gate.adapters.base import RAN_AND_REDACTED, Adapter, as_text
from shield.gate.adapters.fields import required, text
from shield.gate.call import DENY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from shield.gate.adapters.base import Reply
    from shield.gate.adapters.fields import Fields


def _fetch(given: Fields) -> tuple[str, dict[str, Any]]:
    """The addresses are words of a prompt."""
    words = " ".join(required(given, "prompt", "url")).split()
    return "WebFetch", {
        "urls": [word.lstrip("([<\"'`").rstrip(".,;:!?)]>\"'`") for word in words if "://" in word]
    }


def _grep(given: Fields) -> tuple[str, dict[str, Any]]:
    """The search ignores case unless told otherwise."""
    return tools.grep({**given, "case_insensitive": not given.get("case_sensitive")})


class Gemini(Adapter):
    name = "gemini"
    readers = tools.COMMON | {
        "run_shell_command": tools.shell,
        "read_file": tools.read,
        "read_many_files": tools.read,
        "write_file": tools.write,
        "replace": tools.edit,
        "grep_search": _grep,
        "search_file_content": _grep,
        "glob": tools.glob,
        "list_directory": tools.glob,
        "web_fetch": _fetch,
        "google_web_search": tools.named("WebSearch"),
        "write_todos": tools.named("TodoWrite"),
        "update_topic": tools.named("TodoWrite"),
        "invoke_agent": tools.named("Agent"),
        "activate_skill": tools.named("Skill"),
        "ask_user": tools.named("AskUserQuestion"),
        "enter_plan_mode": tools.named("EnterPlanMode"),
        "exit_plan_mode": tools.named("ExitPlanMode"),
        "read_background_output": tools.named("TaskOutput"),
        "list_background_processes": tools.named("TaskList"),
    }
    before_events = ("BeforeTool",)
    after_events = ("AfterTool",)
    project_variable = "GEMINI_PROJECT_DIR"
    directory_keys = ("dir_path",)
    scratch_folders = ("tmp",)

    @classmethod
    def home(cls) -> str:
        return os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini")

    def can_ask(self) -> bool:
        """Its undocumented `ask` hangs a run that has no terminal, and a hook cannot tell if it has one."""
        return False

    def tool_name(self) -> str:
        name, context = super().tool_name(), self.payload.get("mcp_context")
        if isinstance(context, dict):
            return f"mcp__{text(context, 'server_name')}__{text(context, 'tool_name') or name}"
        if name.startswith("mcp_") and not name.startswith("mcp__"):
            return "mcp__" + name.removeprefix("mcp_").replace("_", "__", 1)
        return name

    def verdict(self, action: str, reason: str) -> Reply:
        return {"decision": DENY, "reason": reason} if action == DENY else None

    def output(self) -> object:
        response = self.payload.get("tool_response")
        if not isinstance(response, dict):
            return response
        if response.get("error"):  # the model is given the error too
            return {key: response.get(key) for key in ("llmContent", "error")}
        return response.get("llmContent")

    def replacement(self, output: object) -> Reply:
        return self.verdict(DENY, RAN_AND_REDACTED + as_text(output))
