"""What a tool's input means. The runtimes' tools differ mostly in how they spell their keys."""

from __future__ import annotations

from shield.errors import ShieldError
from shield.gate.adapters.fields import required, text, texts
from shield.gate.call import FileChange

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from shield.gate.adapters.fields import Fields

    # Turns a tool's input into the neutral tool's name and the arguments of a ToolCall.
    Reader = Callable[[Fields], tuple[str, dict[str, Any]]]

_FILE = ("file_path", "path", "filePath", "target_file", "absolute_path", "notebook_path")
_FOLDER = ("path", "paths", "file_path", "dir_path", "directory_path", "folder", "target_directory")
_CONTENT = ("content", "contents", "file_text")
_OLD = ("old_string", "old_str")
_NEW = ("new_string", "new_str", "new_source", "insert_text")
_NAMES_ONLY = ("files_with_matches", "file_paths", "count")


def shell(given: Fields) -> tuple[str, dict[str, Any]]:
    if isinstance(given.get("command"), list):
        import shlex

        return "Bash", {"command": shlex.join(required(given, "command"))}
    return "Bash", {"command": required(given, "command", "cmd")[0]}


def powershell(given: Fields) -> tuple[str, dict[str, Any]]:
    return "PowerShell", shell(given)[1]


def typed(given: Fields) -> tuple[str, dict[str, Any]]:
    """Keys sent to a running shell. Copilot spells the return key `{enter}`."""
    return "Bash", {"command": "\n".join(texts(given, "input", "chars")).replace("{enter}", "\n")}


def read(given: Fields) -> tuple[str, dict[str, Any]]:
    return "Read", {"paths": required(given, *_FILE, "paths", "include")}


def write(given: Fields) -> tuple[str, dict[str, Any]]:
    """A whole file or replacements in one: some runtimes use one tool for both."""
    paths, contents, edits = required(given, *_FILE), texts(given, *_CONTENT), _edits(given)
    changes = [FileChange(path, content=content) for path in paths for content in contents]
    if edits or not contents:
        changes += [FileChange(path, edits=edits) for path in paths]
    return "Write", {"changes": changes}


def edit(given: Fields) -> tuple[str, dict[str, Any]]:
    return "Edit", write(given)[1]


def delete(given: Fields) -> tuple[str, dict[str, Any]]:
    return "Edit", {"changes": [FileChange(path, delete=True) for path in required(given, *_FILE)]}


def patch(given: Fields) -> tuple[str, dict[str, Any]]:
    from shield.gate.adapters.patch import parse_patch

    changes = [
        change for body in required(given, "command", "input", "patch") for change in parse_patch(body)
    ]
    return "Write" if all(change.content is not None for change in changes) else "Edit", {"changes": changes}


def grep(given: Fields) -> tuple[str, dict[str, Any]]:
    pattern = text(given, "pattern", "query")
    if given.get("-i") or given.get("case_insensitive"):
        pattern = f"(?i){pattern}"
    return "Grep", {
        "pattern": pattern,
        "paths": _folders(given),
        "globs": list(filter(None, texts(given, "glob", "glob_pattern", "include_pattern", "include"))),
        "names_only": given.get("output_mode") in _NAMES_ONLY or given.get("names_only") is True,
    }


def glob(given: Fields) -> tuple[str, dict[str, Any]]:
    return "Glob", {"pattern": text(given, "pattern", "patterns", "glob_pattern"), "paths": _folders(given)}


def fetch(given: Fields) -> tuple[str, dict[str, Any]]:
    return "WebFetch", {"urls": required(given, "url", "urls")}


def named(tool: str) -> Reader:
    """For a tool whose input the gate takes as it is."""
    return lambda _given: (tool, {})


def _folders(given: Fields) -> list[str]:
    return list(filter(None, texts(given, *_FOLDER))) or ["."]


def _edits(given: Fields) -> list[tuple[str, str]]:
    listed = given.get("edits") or given.get("changes") or []
    if not isinstance(listed, list) or not all(isinstance(item, dict) for item in listed):
        raise ShieldError("`edits` in the hook's input is not a list of replacements")
    return [(text(item, *_OLD), new) for item in [given, *listed] for new in texts(item, *_NEW)]


# Claude Code's names, which the other runtimes share or translate theirs to.
COMMON: dict[str, Reader] = {
    "Bash": shell,
    "PowerShell": powershell,
    "Read": read,
    "Write": write,
    "Edit": edit,
    "MultiEdit": edit,
    "NotebookEdit": edit,
    "Grep": grep,
    "Glob": glob,
    "LS": glob,
    "WebFetch": fetch,
    "apply_patch": patch,
}
