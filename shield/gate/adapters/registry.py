"""Choosing the adapter. Only the one that is needed is imported."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.adapters.base import Adapter
    from shield.gate.adapters.fields import Fields

NAMES = ("claude", "codex", "droid", "cursor", "gemini", "copilot")


def adapter_class(name: str) -> type[Adapter]:
    module = __import__(f"shield.gate.adapters.{name}", fromlist=["*"])  # importlib takes 1 ms to import
    found: type[Adapter] = getattr(module, name.capitalize())
    return found


def adapter_for(name: str, payload: Fields) -> Adapter:
    """Cursor and Copilot also run the hooks in Claude Code's settings, with payloads of their own."""
    if name == "claude":
        if "cursor_version" in payload or "workspace_roots" in payload:
            name = "cursor"
        elif "toolName" in payload or ("timestamp" in payload and "permission_mode" not in payload):
            name = "copilot"
    return adapter_class(name)(payload)
