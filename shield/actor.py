"""Telling an agent from a person. Any process can unset a variable: this stops accidents, not intent."""

from __future__ import annotations

import os
import sys

from shield.errors import ShieldError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

# CLAUDECODE, CURSOR_TRACE_ID and GEMINI_CLI_IDE_* are left out: editors set them in people's terminals.
MARKERS = {
    "CLAUDE_CODE_CHILD_SESSION": "claude",
    "CLAUDE_CODE_SESSION_ID": "claude",
    "CODEX_THREAD_ID": "codex",
    "CODEX_SANDBOX": "codex",
    "CODEX_CI": "codex",
    "GEMINI_CLI": "gemini",
    "COPILOT_CLI": "copilot",
    "COPILOT_AGENT_SESSION_ID": "copilot",
    "CURSOR_AGENT": "cursor",
    "OPENCODE": "opencode",
    "AI_AGENT": "agent",
}
# AGENT is too common a name to count with any value.
_AGENT_VALUES = {"1": "agent", "amp": "amp", "crush": "crush", "goose": "goose", "opencode": "opencode"}
# Droid sets no marker, and Claude Code before 2.1.172 sets only the one that its editor extensions set too.
_PROGRAMS = ("droid", "claude")
_MAX_ANCESTORS = 64


def agent_name(environ: Mapping[str, str] = os.environ) -> str | None:
    """The agent that this process runs under, or None for a person."""
    for variable, name in MARKERS.items():
        if environ.get(variable, "").lower() not in ("", "0", "false"):
            return name
    if named := _AGENT_VALUES.get(environ.get("AGENT", "").lower()):
        return named
    for program in _ancestor_programs():
        if program == "droid" or (program in _PROGRAMS and environ.get("CLAUDECODE")):
            return program
    return None


def require_person(action: str) -> None:
    if agent := agent_name():
        raise ShieldError(
            f"only a person can {action}, and this runs under an agent ({agent}). "
            "Ask a person to run the command in their own terminal."
        )


def _ancestor_programs() -> Iterator[str]:
    if sys.platform != "linux":
        import psutil

        try:
            yield from (parent.name().lower().removesuffix(".exe") for parent in psutil.Process().parents())
        except psutil.Error:
            pass
        return
    process = os.getppid()  # psutil would cost 35 ms to import
    for _depth in range(_MAX_ANCESTORS):
        try:
            with open(f"/proc/{process}/stat", "rb") as file:
                name, _, rest = file.read().partition(b"(")[2].rpartition(b")")
        except OSError:
            return
        yield os.fsdecode(name)
        process = int(rest.split()[1])
