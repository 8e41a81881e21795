"""Putting Shield's entries into a settings file's text, and taking them out again."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, field
from typing import Any

from shield.errors import ShieldError
from shield.files import read_if_present
from shield.install.agents import jsonc
from shield.install.agents.jsonc import Path
from shield.install.agents.layout import HookFile, Layout

_NEW_FILE = "{}\n"
_BOM = "\ufeff"


@dataclass
class Original:
    """What uninstalling cannot tell from the file. It holds none of the settings, which may be secret."""

    # The white space of a file that held nothing else.
    blank: str | None = None
    # The white space inside each container that was there but empty, by its dotted path.
    empty: dict[str, str] = field(default_factory=dict)
    dropped_bom: bool = False
    had_hooks: bool = False
    added_keys: list[str] = field(default_factory=list)
    made_folders: list[str] = field(default_factory=list)


def read_text(path: str) -> str | None:
    """A settings file, checked to be a JSON object or blank."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise ShieldError(f"{path}: not a regular file")
    if (data := read_if_present(path)) is None:
        return None
    text = data.decode("utf-8", "surrogateescape")
    try:
        if not isinstance(values(text), dict):
            raise ShieldError(f"{path}: not a JSON object. Mend it and try again; nothing was changed.")
    except jsonc.JsoncError as error:
        raise ShieldError(f"{path}: {error}. Mend this JSON and try again; nothing was changed.") from None
    return text


def mentions_gate(layout: Layout, file: HookFile) -> bool:
    """Tells without parsing, so that a broken file which has no gate in it is left alone."""
    if not os.path.isfile(file.path) or not os.access(file.path, os.R_OK):
        return False
    return layout.is_mentioned((read_if_present(file.path) or b"").decode("utf-8", "replace"))


def values(text: str | None) -> Any:
    return {} if text is None or _is_blank(text) else jsonc.parse(text).value


def lookup(settings: object, keys: tuple[str, ...]) -> Any:
    for key in keys:
        settings = settings.get(key) if isinstance(settings, dict) else None
    return settings


def own_handlers(layout: Layout, file: HookFile, text: str | None) -> list[Path]:
    table = lookup(values(text), file.table)
    found: list[Path] = []
    for event, entries in table.items() if isinstance(table, dict) else ():
        for index, entry in _numbered(entries):
            inner = [("hooks", at) for at, it in _numbered(lookup(entry, ("hooks",))) if layout.owns(it)]
            found += [(*file.table, event, index, *rest) for rest in ([()] if layout.owns(entry) else inner)]
    return found


def is_current(layout: Layout, file: HookFile, text: str | None) -> bool:
    """Whether the file has exactly the entries that an install would write now."""
    settings, entries = values(text), layout.entries()
    listed = {event: lookup(settings, (*file.table, event)) for event in entries}
    return (
        len(own_handlers(layout, file, text)) == len(entries)
        and all(isinstance(listed[event], list) and entries[event] in listed[event] for event in entries)
        and layout.file_keys.keys() <= settings.keys()
        and (layout.reads_bom or not (text or "").startswith(_BOM))
    )


def why_ignored(layout: Layout, file: HookFile, text: str) -> str:
    """Why the runtime would pass over a file that Shield can read, if it would."""
    try:
        json.loads(text.removeprefix(_BOM))
    except ValueError:
        if not layout.reads_comments:
            return (
                f"{layout.title} ignores {file.path}, hooks and all, while it has comments or trailing commas"
            )
    return ""


def add_entries(layout: Layout, file: HookFile, text: str | None, original: Original) -> str:
    """Entries go last, since Codex keys its trust in the other hooks by their position."""
    if text is None or _is_blank(text):
        original.blank, text = text, _NEW_FILE
    else:
        original.empty = _empty_containers(layout, file, text)
        original.had_hooks = bool(lookup(values(text), file.table))
    if text.startswith(_BOM) and not layout.reads_bom:
        original.dropped_bom, text = True, text.removeprefix(_BOM)
    for key, value in layout.file_keys.items():
        if key not in values(text):
            original.added_keys.append(key)
            text = jsonc.append(text, (), key, value)
    for event, entry in layout.entries().items():
        path = (*file.table, event)
        for depth, key in enumerate(path, 1):
            kind = list if depth == len(path) else dict
            node = jsonc.find(jsonc.parse(text), path[:depth])
            if node is None:
                text = jsonc.append(text, path[: depth - 1], key, kind())
            elif not isinstance(node.value, kind):
                expected = "an array" if kind is list else "an object"
                raise ShieldError(f"{file.path}: `{key}` is not {expected}. Mend it; nothing was changed.")
        text = jsonc.append(text, path, None, entry)
    return text


def remove_entries(layout: Layout, file: HookFile, text: str, original: Original) -> str | None:
    """The text as it would be had Shield never been installed; None if there would be no file."""
    for path in reversed(own_handlers(layout, file, text)):
        text = jsonc.remove(text, path)
        is_grouped = len(path) > len(file.table) + 2
        if is_grouped and not jsonc.interior(text, path[:-1]).strip():
            path = path[:-2]
            text = jsonc.remove(text, path)
        text = _prune(text, path[:-1], original)
    needed_by_later_hooks = lookup(values(text), file.table) and not original.had_hooks
    for key in original.added_keys:
        if key in values(text) and not needed_by_later_hooks:
            text = _prune(jsonc.remove(text, (key,)), (), original)
    if "".join(text.split()) == "{}" and _dotted(()) not in original.empty:
        return original.blank
    return _BOM + text.removeprefix(_BOM) if original.dropped_bom else text


def _prune(text: str, path: Path, original: Original) -> str:
    """Remove the containers along a path that are now empty, up to one that was there before."""
    while not jsonc.interior(text, path).strip():
        if not path or _dotted(path) in original.empty:
            return jsonc.with_interior(text, path, original.empty.get(_dotted(path), ""))
        text, path = jsonc.remove(text, path), path[:-1]
    return text


def _empty_containers(layout: Layout, file: HookFile, text: str) -> dict[str, str]:
    paths = [(), file.table, *((*file.table, event) for event in layout.before + layout.after)]
    settings = values(text)
    inside = {path: jsonc.interior(text, path) for path in paths if lookup(settings, path) in ({}, [])}
    return {_dotted(path): space for path, space in inside.items() if not space.strip()}


def _dotted(path: Path) -> str:
    return ".".join(map(str, path))


def _is_blank(text: str) -> bool:
    return not text.removeprefix(_BOM).strip()


def _numbered(entries: object) -> list[tuple[int, object]]:
    return list(enumerate(entries)) if isinstance(entries, list) else []
