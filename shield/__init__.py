"""A secret guard for repositories that coding agents work in.

Hooks import this package on every commit, so each public name is loaded only when it is first used.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.errors import ShieldError
    from shield.gate.call import Decision, FileChange, ToolCall
    from shield.gate.core import Gate
    from shield.policy.load import load_policy
    from shield.redact.logs import StructlogProcessor, redact_logging
    from shield.redact.redactor import Redactor
    from shield.redact.scanning import Detection, scan_text
    from shield.redact.stream import Stream

__all__ = [
    "Decision",
    "Detection",
    "FileChange",
    "Gate",
    "Redactor",
    "ShieldError",
    "Stream",
    "StructlogProcessor",
    "ToolCall",
    "load_policy",
    "redact_logging",
    "scan_text",
]

_MODULES = {
    "errors": ("ShieldError",),
    "gate.call": ("Decision", "FileChange", "ToolCall"),
    "gate.core": ("Gate",),
    "policy.load": ("load_policy",),
    "redact.logs": ("StructlogProcessor", "redact_logging"),
    "redact.redactor": ("Redactor",),
    "redact.scanning": ("Detection", "scan_text"),
    "redact.stream": ("Stream",),
}

if not TYPE_CHECKING:  # a type checker must still see a misspelt name as an error

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for module, names in _MODULES.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(f"shield.{module}"), name))
        raise AttributeError(f"module 'shield' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
