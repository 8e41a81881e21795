"""Where agent runtimes keep their transcripts and checkpoints."""

from __future__ import annotations

import os
from pathlib import Path


def transcript_paths() -> list[str]:
    """Those that exist, of Claude Code, Codex, Gemini CLI and Droid. Never their settings or logins."""
    home = Path.home()
    places = {
        _folder("CLAUDE_CONFIG_DIR", home / ".claude"): (
            *("projects", "history.jsonl", "file-history", "paste-cache", "debug", "shell-snapshots"),
        ),
        _folder("CODEX_HOME", home / ".codex"): (
            *("sessions", "archived_sessions", "history.jsonl", "session_index.jsonl", "log", "*.sqlite"),
        ),
        _folder("GEMINI_CLI_HOME", home) / ".gemini": (
            *("tmp/*/chats", "tmp/*/checkpoints", "tmp/*/checkpoint-*.json", "tmp/*/logs.json"),
            *("tmp/*/tool-outputs", "tmp/*/shell_history"),
        ),
        home / ".factory": ("sessions", "projects"),
    }
    return [str(path) for base, globs in places.items() for glob in globs for path in sorted(base.glob(glob))]


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser()
