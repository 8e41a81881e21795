"""The runtimes' own settings that keep an installed hook from running."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Iterator
from typing import Any

from shield.errors import ShieldError
from shield.files import decode_text, read_if_present
from shield.install.agents import edit
from shield.install.agents.layout import MANAGED, HookFile, Layout

# The settings files below the managed ones, most binding first: in the project, then in the runtime's folder.
_FILES = {
    "claude": ((".claude/settings.local.json", ".claude/settings.json"), ("settings.json",)),
    "codex": ((".codex/config.toml",), ("config.toml",)),
    "droid": ((".factory/settings.local.json", ".factory/settings.json"), ("settings.json", "hooks.json")),
    "cursor": ((), ()),
    "gemini": ((".gemini/settings.json",), ("settings.json",)),
    "copilot": (
        (".github/copilot/settings.local.json", ".github/copilot/settings.json"),
        ("settings.json", "config.json"),
    ),
}
# A setting, the value that turns hooks off, and whether that holds for managed hooks wherever it is set.
_SWITCHES = {
    "claude": [("disableAllHooks", True, False), ("allowManagedHooksOnly", True, False)],
    "codex": [("features.hooks", False, True), ("allow_managed_hooks_only", True, False)],
    "droid": [("hooksDisabled", True, False), ("allowManagedHooksOnly", True, False)],
    "gemini": [("hooksConfig.enabled", False, True)],
    "copilot": [("disableAllHooks", True, False)],
}


def obstacle(layout: Layout, scope: str, file: HookFile, root: str | None) -> tuple[str, str] | None:
    """The setting that keeps the hook from running, and the mend."""
    for key, off, stops_managed in _SWITCHES.get(layout.name, ()):
        for path, value in settings(layout, root, key):
            if value is off and (stops_managed or scope != MANAGED):
                return f"{path} sets {key}, so the hook does not run", f"remove {key} from {path}"
            break  # the most binding file decides
    for path, names in settings(layout, root, "hooksConfig.disabled"):
        if isinstance(names, list) and "shield" in names:
            return (
                f"{path} lists the hook as disabled",
                f'remove "shield" from hooksConfig.disabled in {path}',
            )
    if layout.name == "copilot" and _load(file.path).get("disableAllHooks") and scope != MANAGED:
        return f"{file.path} sets disableAllHooks", f"remove disableAllHooks from {file.path}"
    return None


def settings(layout: Layout, root: str | None, key: str) -> Iterator[tuple[str, Any]]:
    """Each file that sets a dotted key, with its value, most binding first."""
    in_project, in_home = _FILES[layout.name]
    paths = _managed_files(layout)
    paths += [os.path.join(root, name) for name in in_project] if root else []
    paths += [os.path.join(layout.home(), name) for name in in_home]
    for path in paths:
        if (value := edit.lookup(_load(path), tuple(key.split(".")))) is not None:
            yield path, value


def _managed_files(layout: Layout) -> list[str]:
    path = layout.files(MANAGED, None)[0].path
    if layout.name == "claude":
        return [os.path.dirname(path).removesuffix(".d") + ".json"]
    if layout.name == "codex":
        return [os.path.join(os.path.dirname(path), "requirements.toml")]
    return [path]


def codex_trusts(layout: Layout, file: HookFile) -> bool:
    """Codex lists trusted hooks by file and position. Before its first start there is no list to judge by."""
    config = os.path.join(layout.home(), "config.toml")
    if not os.path.exists(config):
        return True
    states = edit.lookup(_load(config), ("hooks", "state"))
    handlers = edit.own_handlers(layout, file, edit.read_text(file.path))
    places = [f"{path[2]}:{path[4]}" for path in handlers if path[1] == "PreToolUse"]
    keys = [
        f"{path}:pre_tool_use:{place}"
        for place in places
        for path in {file.path, os.path.realpath(file.path)}
    ]
    return any(
        edit.lookup(states, (key, "trusted_hash")) and edit.lookup(states, (key, "enabled")) is not False
        for key in keys
    )


def _load(path: str) -> Any:
    if not path.endswith(".toml"):
        return edit.values(edit.read_text(path))
    try:
        return tomllib.loads(decode_text(read_if_present(path) or b""))
    except tomllib.TOMLDecodeError:
        raise ShieldError(f"{path}: not valid TOML") from None
