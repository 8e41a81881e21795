"""Where each runtime keeps its hooks, and what Shield's entry there looks like."""

from __future__ import annotations

import os
import shlex
import sys
from dataclasses import dataclass, field

from shield.errors import ShieldError
from shield.gate.adapters.registry import adapter_class
from shield.install import launcher

PROJECT, USER, MANAGED = SCOPES = ("project", "user", "managed")

# Well over the hook's own deadline, so that the answer is Shield's denial and not the runtime's time-out.
TIMEOUT_SECONDS = 60

_GONE = "Shield could not answer, so this call is denied. Ask a person to run: shield doctor"
_MACOS_SHARED = "/Library/Application Support"


@dataclass(frozen=True)
class HookFile:
    path: str
    # The keys that lead to the table of events.
    table: tuple[str, ...] = ("hooks",)


@dataclass(frozen=True)
class Layout:
    name: str
    title: str
    project: str
    user: str  # under the runtime's own folder
    managed: str
    managed_on_macos: str = ""
    before: tuple[str, ...] = ("PreToolUse",)
    after: tuple[str, ...] = ("PostToolUse",)
    # Handlers sit in groups under a matcher, or directly under the event.
    grouped: bool = True
    command_key: str = "command"
    handler_keys: dict[str, object] = field(default_factory=lambda: {"timeout": TIMEOUT_SECONDS})
    # What makes the runtime itself deny a call whose hook dies or hangs.
    fail_closed: dict[str, object] = field(default_factory=dict)
    file_keys: dict[str, object] = field(default_factory=dict)
    options: tuple[str, ...] = ()
    # False where the real client was seen to ignore a file that has them.
    reads_comments: bool = True
    reads_bom: bool = True
    # What a person still has to do, unless the install is managed.
    next_step: str = ""

    def home(self) -> str:
        return adapter_class(self.name).home()

    def files(self, scope: str, root: str | None) -> list[HookFile]:
        """The files that may hold a scope's hooks. The runtime reads only the first that has any."""
        if scope == MANAGED:
            return [HookFile((sys.platform == "darwin" and self.managed_on_macos) or self.managed)]
        if scope == USER:
            path = os.path.join(self.home(), self.user)
        elif root is None:
            raise ShieldError("not in a repository; add --global to gate the agent in every folder")
        else:
            path = os.path.join(root, self.project)
        if self.name == "droid":
            return [HookFile(path, ()), HookFile(os.path.join(os.path.dirname(path), "settings.json"))]
        return [HookFile(path)]

    def command(self) -> str:
        """A shell command that exits 2, which denies, if Shield has gone or dies."""
        shield = shlex.join(launcher.command("gate", self.name, *self.options))
        return f"{shield} || {{ echo {shlex.quote(_GONE)} >&2; exit 2; }}"

    def entries(self) -> dict[str, object]:
        """What to list under each event."""
        handler = {"type": "command", self.command_key: self.command(), **self.handler_keys}
        handlers = dict.fromkeys(self.before, handler | self.fail_closed) | dict.fromkeys(self.after, handler)
        return {
            event: {"matcher": "*", "hooks": [it]} if self.grouped else it for event, it in handlers.items()
        }

    def owns(self, handler: object) -> bool:
        """Whether any installation of Shield wrote this handler."""
        command = handler.get(self.command_key) if isinstance(handler, dict) else None
        return isinstance(command, str) and self.is_mentioned(command)

    def is_mentioned(self, text: str) -> bool:
        return "launch.py" in text and f" gate {self.name}" in text


_ALL = (
    Layout(
        "claude",
        "Claude Code",
        project=".claude/settings.json",
        user="settings.json",
        managed="/etc/claude-code/managed-settings.d/shield.json",
        managed_on_macos=f"{_MACOS_SHARED}/ClaudeCode/managed-settings.d/shield.json",
        after=("PostToolUse", "PostToolUseFailure"),
        reads_comments=False,
        fail_closed={"onFailure": "block"},
    ),
    Layout(
        "codex",
        "Codex",
        project=".codex/hooks.json",
        user="hooks.json",
        managed="/etc/codex/hooks.json",
        fail_closed={"onFailure": "block"},
        # The payload's `cwd` is whichever folder the model chose; the hook itself starts in the project.
        options=("--workspace", "."),
        reads_comments=False,
        reads_bom=False,
        next_step="Codex skips a new or changed hook until you trust it: start Codex and run /hooks.",
    ),
    Layout(
        "droid",
        "Droid",
        project=".factory/hooks.json",
        user="hooks.json",
        managed="/etc/factory/settings.json",
        managed_on_macos=f"{_MACOS_SHARED}/Factory/settings.json",
        next_step="Droid reads hooks at start-up: restart it.",
    ),
    Layout(
        "cursor",
        "Cursor",
        project=".cursor/hooks.json",
        user="hooks.json",
        managed="/etc/cursor/hooks.json",
        managed_on_macos=f"{_MACOS_SHARED}/Cursor/hooks.json",
        before=("preToolUse", "beforeShellExecution", "beforeMCPExecution", "beforeReadFile"),
        after=("postToolUse",),
        grouped=False,
        fail_closed={"failClosed": True},
        file_keys={"version": 1},
    ),
    Layout(
        "gemini",
        "Gemini CLI",
        project=".gemini/settings.json",
        user="settings.json",
        managed="/etc/gemini-cli/settings.json",
        managed_on_macos=f"{_MACOS_SHARED}/GeminiCli/settings.json",
        before=("BeforeTool",),
        after=("AfterTool",),
        handler_keys={"name": "shield", "timeout": TIMEOUT_SECONDS * 1000},
        reads_bom=False,
        next_step="Gemini CLI runs hooks only in folders that you have trusted.",
    ),
    Layout(
        "copilot",
        "Copilot CLI",
        project=".github/hooks/shield.json",
        user="hooks/shield.json",
        managed="/etc/github-copilot/policy.d/shield.json",
        before=("preToolUse",),
        after=("postToolUse",),
        grouped=False,
        command_key="bash",
        handler_keys={"timeoutSec": TIMEOUT_SECONDS},
        reads_comments=False,
        reads_bom=False,
        file_keys={"version": 1},
        next_step="Copilot CLI reads hooks at start-up, and a project's only if you have trusted the folder.",
    ),
)
LAYOUTS = {layout.name: layout for layout in _ALL}
