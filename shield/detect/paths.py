"""Files that are sensitive for their path alone (`rules/paths.toml`).

Every commit and gate call comes through here, so an ordinary path costs only string operations.
"""

from __future__ import annotations

from shield.cache import load_data
from shield.model import BLOCK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_SEPARATORS_TO_DOTS = str.maketrans("-_ ", "...")


class PathSet:
    """Paths picked by file name, by how the name starts, by how the path ends, or by a part of either."""

    __slots__ = ("endings", "extensions", "folders", "names", "prefixes", "words")

    def __init__(self, table: dict[str, Any]) -> None:
        self.names = frozenset(table.get("names", ()))
        self.prefixes = tuple(table.get("prefixes", ()))
        self.endings = tuple(table.get("endings", ()))
        self.folders = frozenset(table.get("folders", ()))
        self.extensions = frozenset(table.get("extensions", ()))
        self.words = frozenset(table.get("words", ()))

    def holds(self, path: str, folders: list[str], name: str) -> bool:
        return (
            name in self.names
            or name.startswith(self.prefixes)
            or path.endswith(self.endings)
            or not self.folders.isdisjoint(folders)
            or bool(self.extensions and self.extensions.intersection(name.split(".")[1:]))
            or bool(self.words and self.words.intersection(name.translate(_SEPARATORS_TO_DOTS).split(".")))
        )


class PathRule:
    __slots__ = ("content", "exempt", "id", "level", "name", "paths")

    def __init__(self, table: dict[str, Any], exemptions: dict[str, PathSet]) -> None:
        self.id: str = table["id"]
        self.name: str = table["name"]
        self.level: str = table.get("level", BLOCK)
        self.content: str = table["content"]
        self.paths = PathSet(table)
        self.exempt = [exemptions[kind] for kind in table["exempt"]]


_rules: list[PathRule] = []
_suspects: list[PathSet] = []


def path_rules() -> list[PathRule]:
    if not _rules:
        data = load_data("paths.toml")
        exemptions = {kind: PathSet(table) for kind, table in data["exempt"].items()}
        _rules[:] = [PathRule(table, exemptions) for table in data["rule"]]
    return _rules


def _suspect_paths() -> PathSet:
    """All the rules' paths as one set, which turns an ordinary path away in one test."""
    if not _suspects:
        tables = load_data("paths.toml")["rule"]
        union = {key: [item for table in tables for item in table.get(key, ())] for key in PathSet.__slots__}
        _suspects.append(PathSet(union))
    return _suspects[0]


def path_rule(path: str, read: Callable[[], bytes] | None = None) -> PathRule | None:
    """The rule that a `/`-separated path falls under.

    `read` gives the file's start, and is called only if the path fits a rule. Without it, the path decides.
    """
    path = "/" + path.lower().replace("!", "/")  # `outer.zip!inner` is a member of an archive
    *folders, name = path.split("/")
    if not _suspect_paths().holds(path, folders, name):
        return None
    fitting = [
        rule
        for rule in path_rules()
        if rule.paths.holds(path, folders, name)
        and not any(kind.holds(path, folders, name) for kind in rule.exempt)
    ]
    if not fitting:
        return None
    if read is None:
        return fitting[0]
    from shield.detect.path_content import is_sensitive

    head = read()
    return next((rule for rule in fitting if is_sensitive(rule.content, head)), None)
