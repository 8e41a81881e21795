"""The protocol that most runtimes took from Claude Code. Each adapter states how its own differs."""

from __future__ import annotations

import os

from shield.errors import ShieldError
from shield.gate.adapters import tools
from shield.gate.adapters.fields import decoded, text
from shield.gate.call import NONE, ToolCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar

    from shield.gate.adapters.fields import Fields

    # What to print; None prints nothing.
    Reply = dict[str, object] | None

# When an event comes: before a tool runs, after it ran, or neither.
BEFORE, AFTER, OTHER = "before", "after", "other"

# Leads output that a runtime can only replace by reporting the call as blocked.
RAN_AND_REDACTED = "The call ran, so do not repeat it. Its output follows, with secrets masked by Shield:\n"


class Adapter:
    """One hook event of one runtime."""

    name: ClassVar[str]
    readers: ClassVar[dict[str, tools.Reader]] = tools.COMMON
    before_events: ClassVar[tuple[str, ...]] = ("PreToolUse",)
    after_events: ClassVar[tuple[str, ...]] = ("PostToolUse",)
    # The variable that names the project, and the keys by which a shell call picks its folder.
    project_variable: ClassVar[str] = ""
    directory_keys: ClassVar[tuple[str, ...]] = ()
    scratch_folders: ClassVar[tuple[str, ...]] = ()

    def __init__(self, payload: Fields) -> None:
        self.payload = payload

    @classmethod
    def home(cls) -> str:
        """The folder of the runtime's user settings."""
        return os.path.expanduser(f"~/.{cls.name}")

    def event(self) -> str:
        event = self.payload.get("hook_event_name")
        return event if isinstance(event, str) else ""

    def moment(self) -> str:
        """An unknown event is judged if it names a tool, and so is input that names no event."""
        if self.event() in self.after_events:
            return AFTER
        if self.event() in ("", *self.before_events) or "tool_name" in self.payload:
            return BEFORE
        return OTHER

    def can_ask(self) -> bool:
        """Whether an `ask` about this event's call is sure to reach a person or stop the call."""
        return True

    def session(self) -> str:
        return text(self.payload, "session_id")

    def workspace(self) -> str | None:
        return os.environ.get(self.project_variable) or None

    def cwd(self) -> str:
        return os.path.abspath(text(self.payload, "cwd") or self.workspace() or os.curdir)

    def scratch(self) -> list[str]:
        return [os.path.join(self.home(), folder) for folder in self.scratch_folders]

    def tool_name(self) -> str:
        return text(self.payload, "tool_name")

    def tool_input(self) -> object:
        return self.payload.get("tool_input")

    def call(self) -> ToolCall:
        tool, given = self.tool_name(), self._arguments()
        if not tool:
            raise ShieldError("the hook's input names no tool")
        details: dict[str, Any]
        tool, details = self.readers.get(tool, tools.named(tool))(given)
        cwd = self.cwd()
        if "command" in details and (folder := text(given, *self.directory_keys)):
            cwd = os.path.normpath(os.path.join(cwd, folder))
        return ToolCall(
            tool,
            cwd=cwd,
            workspace=self.workspace(),
            session=self.session(),
            runtime=self.name,
            raw=given,
            has_prompts=True,
            scratch=self.scratch(),
            **details,
        )

    def _arguments(self) -> Fields:
        given = decoded(self.tool_input())
        if isinstance(given, str):  # a free-form tool, such as apply_patch
            return {"input": given}
        if not isinstance(given, dict | None):
            raise ShieldError("the tool's input is not an object")
        return given or {}

    def verdict(self, action: str, reason: str) -> Reply:
        """`allow` would skip the user's own prompt, so no objection is silence."""
        if action == NONE:
            return None
        decision = {"permissionDecision": action, "permissionDecisionReason": reason}
        return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}

    def output(self) -> object:
        """What the tool gave the model, or None if the runtime cannot replace it."""
        return None

    def replacement(self, output: object) -> Reply:
        """The reply that gives the model `output` instead."""
        return None

    def silence(self) -> Reply:
        """The reply to an event that needs none."""
        return None


def as_text(output: object) -> str:
    from shield import leanjson

    return output if isinstance(output, str) else leanjson.dumps(output)
