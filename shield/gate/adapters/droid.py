"""Factory Droid. It cannot replace a tool's output."""

from __future__ import annotations

import os

from shield.gate.adapters import tools
from shield.gate.adapters.base import Adapter


class Droid(Adapter):
    name = "droid"
    readers = tools.COMMON | {
        "Execute": tools.shell,
        "Create": tools.write,
        "ApplyPatch": tools.patch,
        "FetchUrl": tools.fetch,
        "AskUser": tools.named("AskUserQuestion"),
        "ExitSpecMode": tools.named("ExitPlanMode"),
    }
    project_variable = "FACTORY_PROJECT_DIR"
    scratch_folders = ("specs",)

    @classmethod
    def home(cls) -> str:
        return os.path.expanduser("~/.factory")

    def tool_name(self) -> str:
        name = super().tool_name()
        server, separator, tool = name.partition("___")
        return f"mcp__{server}__{tool}" if separator and not name.startswith("mcp__") else name
