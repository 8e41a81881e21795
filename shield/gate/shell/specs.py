"""What is known of each command, compiled from `rules/commands/`. docs/gate.md describes the format."""

from __future__ import annotations

import marshal
import os

from shield import cache, places
from shield.gate.call import HIGH, LOW, SAFE, UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The entries for a program that is not listed, and for one whose name is not known.
UNLISTED, UNNAMED = "<unlisted>", "<unnamed>"
_table: dict[str, bytes] = {}


class Spec:
    """One command or subcommand. `options` and `flags` map a spelling to (role, all its spellings)."""

    def __init__(self, name: str, data: dict[str, Any]) -> None:
        self.name = name
        self.risk: str = data.get("risk", UNKNOWN)
        self.bare: str = data.get("bare", self.risk)
        self.operands: list[str] = data.get("operands", "value").split()
        self.options: dict[str, tuple[str, list[str]]] = _by_spelling(data.get("options", {}))
        self.flags: dict[str, tuple[str, list[str]]] = _by_spelling(data.get("flags", {}))
        self.attached: list[str] = data.get("attached", "").split()
        self.traits: list[str] = data.get("traits", "").split()
        self.prints: str | None = data.get("prints")
        self.analyser: str = data.get("analyser", "")
        self.has_subcommands: bool = data.get("has_subcommands", False)


def _by_spelling(table: dict[str, str]) -> dict[str, tuple[str, list[str]]]:
    groups = [(key.split(), role) for key, role in table.items()]
    return {spelling: (role, spellings) for spellings, role in groups for spelling in spellings}


def lookup(name: str) -> Spec | None:
    if not _table:
        folder = places.data_path("rules", "commands")
        files = [os.path.join(folder, file) for file in sorted(os.listdir(folder)) if file.endswith(".toml")]
        _table.update(cache.cached("commands", cache.stamp(__file__, *files), lambda: _compile(files)))
    return Spec(name, marshal.loads(_table[name])) if name in _table else None


def program_name(word: str) -> str:
    """The name under which a program is listed: `/usr/bin/Python3.12.exe` is `python`."""
    name = word.rpartition("/")[2].lower().removesuffix(".exe").partition("@")[0] or word
    if lookup(name) is None:
        for plain in (name.rstrip("0123456789.-"), name.removeprefix("g")):
            if lookup(plain):
                return plain
    return name


def _compile(files: list[str]) -> dict[str, bytes]:
    table: dict[str, dict[str, Any]] = {}
    for file in files:
        for entry in cache.read_toml(file)["command"]:
            for parent in entry.get("under", [""]):
                for name in entry["names"].split():
                    _add(table, parent, name, entry)
    # Each entry is unpacked only when it is looked up.
    return {name: marshal.dumps(entry) for name, entry in table.items()}


def _add(table: dict[str, dict[str, Any]], parent: str, name: str, entry: dict[str, Any]) -> None:
    full_name = f"{parent} {name}".strip()
    if full_name in table:
        raise ValueError(f"{full_name} is listed twice")
    inherited = table[entry["like"]] if "like" in entry else {}
    if parent:
        table[parent]["has_subcommands"] = True
        if not inherited and "shared-options" in table[parent].get("traits", ""):
            inherited = {
                key: table[parent][key] for key in ("options", "flags", "traits") if key in table[parent]
            }
    inherited = {key: value for key, value in inherited.items() if key != "has_subcommands"}
    merged = inherited | {key: value for key, value in entry.items() if key not in ("names", "under", "like")}
    for key in ("options", "flags"):
        merged[key] = inherited.get(key, {}) | entry.get(key, {})
    table[full_name] = {key: value for key, value in merged.items() if key not in (SAFE, LOW, HIGH)}
    for risk in (SAFE, LOW, HIGH):
        for child in entry.get(risk, "").split():
            _add(table, full_name, child, {"risk": risk})
