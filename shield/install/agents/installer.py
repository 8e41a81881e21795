"""Installing the gate into an agent runtime's settings, and undoing that."""

from __future__ import annotations

import contextlib
import dataclasses
import json
import os
import sys

from shield import places
from shield.errors import ShieldError
from shield.files import read_if_present, write_atomically
from shield.gate.memory.store import digest
from shield.install.agents import edit, switches
from shield.install.agents.edit import Original
from shield.install.agents.layout import LAYOUTS, MANAGED, PROJECT, HookFile, Layout

RUNTIMES = tuple(LAYOUTS)


def install_agent(name: str, scope: str, root: str | None) -> list[str]:
    """Add the gate to a runtime's hooks, or bring it up to date. Gives the lines to print."""
    if sys.platform == "win32":
        raise ShieldError(f"on Windows, add `shield gate {name}` to the runtime's hooks by hand")
    layout = LAYOUTS[name]
    file = _file_in_force(layout.files(scope, root))
    text = edit.read_text(file.path)
    if text and edit.is_current(layout, file, text):
        return _outcome(layout, scope, file, root, "is already gated")
    if text is None and os.path.islink(file.path):
        raise ShieldError(f"{file.path}: a link to a file that does not exist; nothing was changed")
    original = Original(made_folders=_missing_folders(file.path))
    if text is not None and edit.own_handlers(layout, file, text):
        earlier = _recall(layout, file)
        text, original.made_folders = edit.remove_entries(layout, file, text, earlier), earlier.made_folders
    text = edit.add_entries(layout, file, text, original)
    write_atomically(_record_path(file), json.dumps(dataclasses.asdict(original)).encode(), 0o600)
    _write(file.path, text, scope)
    lines = _outcome(layout, scope, file, root, "is gated")
    if scope == PROJECT:
        lines.append(
            "The hook names this machine's Shield. Elsewhere it denies every call until it is reinstalled."
        )
    return [*lines, layout.next_step] if layout.next_step and scope != MANAGED else lines


def uninstall_agent(name: str, scope: str, root: str | None) -> list[str]:
    """Remove the gate, keeping whatever else has changed since. Gives no lines if it was not there."""
    layout, lines = LAYOUTS[name], []
    for file in layout.files(scope, root):
        if not edit.mentions_gate(layout, file):
            continue  # whether it is valid JSON is then none of Shield's business
        text = edit.read_text(file.path)
        if text is None or not edit.own_handlers(layout, file, text):
            continue
        original = _recall(layout, file)
        restored = edit.remove_entries(layout, file, text, original)
        with contextlib.suppress(FileNotFoundError):
            os.unlink(_record_path(file))
        if restored is None and not os.path.islink(file.path):
            os.unlink(file.path)
            for folder in original.made_folders:
                with contextlib.suppress(OSError):  # it holds something else by now
                    os.rmdir(folder)
        else:
            _write(file.path, "{}\n" if restored is None else restored, scope)
        lines.append(f"{layout.title} is no longer gated by {file.path}")
    return lines


def _outcome(layout: Layout, scope: str, file: HookFile, root: str | None, state: str) -> list[str]:
    idle = "warning: the hook is written, but not yet in force"
    if ignored := edit.why_ignored(layout, file, edit.read_text(file.path) or ""):
        return [f"{idle}: {ignored}. Remove them."]
    with contextlib.suppress(ShieldError, OSError):  # another file is broken, which `shield doctor` reports
        if obstacle := switches.obstacle(layout, scope, file, root):
            return [f"{idle}: {obstacle[0]}. To mend that, {obstacle[1]}."]
    return [f"{layout.title} {state}: {file.path}"]


def _file_in_force(files: list[HookFile]) -> HookFile:
    """A new first file would hide the hooks in a later one."""
    if len(files) == 1 or os.path.lexists(files[0].path):
        return files[0]
    fallback = files[1]
    return fallback if edit.lookup(edit.values(edit.read_text(fallback.path)), fallback.table) else files[0]


def _write(path: str, text: str, scope: str) -> None:
    # Every user must be able to read managed settings, and Copilot ignores those that others can write.
    umask = os.umask(0o022) if scope == MANAGED else None
    try:
        write_atomically(path, text.encode("utf-8", "surrogateescape"))
    finally:
        if umask is not None:
            os.umask(umask)


def _missing_folders(path: str) -> list[str]:
    """Innermost first."""
    folder = os.path.dirname(os.path.abspath(path))
    return [] if os.path.lexists(folder) else [folder, *_missing_folders(folder)]


def _record_path(file: HookFile) -> str:
    return os.path.join(places.state_dir(), "agent-installs-v1", digest(os.path.realpath(file.path)))


def _recall(layout: Layout, file: HookFile) -> Original:
    """With no record, as in a colleague's clone, whatever is left empty counts as Shield's."""
    try:
        return Original(**json.loads(read_if_present(_record_path(file)) or b""))
    except (ValueError, TypeError):
        return Original(added_keys=list(layout.file_keys), made_folders=[os.path.dirname(file.path)])
