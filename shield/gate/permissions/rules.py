"""`deny`, `ask` and `allow` rules in the form `Tool(pattern)`."""

from __future__ import annotations

import os

from shield import globs
from shield.gate import marks, paths
from shield.gate.call import SAFE
from shield.policy.gate_schema import split_rule

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from shield.gate.effects import Effects, Part
    from shield.gate.scene import Scene

_READERS = ("read", "grep", "glob")
_WRITERS = ("edit", "write", "multiedit", "notebookedit")
_SHELLS = ("bash", "powershell")


def first_match(rules: Sequence[str], scene: Scene, effects: Effects) -> str | None:
    """The first rule that any part of the call falls under. This is how `deny` and `ask` match."""
    return next((rule for rule in rules if _touches(*split_rule(rule), scene, effects)), None)


def covers(rules: Sequence[str], scene: Scene, effects: Effects, free_risks: Sequence[str] = ()) -> bool:
    """Whether the rules vouch for the whole call. Its parts of `free_risks` need none."""
    tool = scene.call.tool
    patterns = [pattern for name, pattern in map(split_rule, rules) if _names_tool(name, tool)]
    if not patterns or "" in patterns or "*" in patterns:
        return bool(patterns)
    if tool.lower() in _SHELLS:
        matched = [any(_allows(pattern, part) for pattern in patterns) for part in effects.parts]
        free = [
            part.risk in free_risks or (part.risk == SAFE and part.operands[:1] == ["cd"])
            for part in effects.parts
        ]
        return any(matched) and all(map(any, zip(matched, free, strict=True)))
    if effects.urls:
        return all(any(_url_matches(pattern, url) for pattern in patterns) for url in effects.urls)
    touched = [write.path for write in effects.writes] or [
        scene.path(word) for word in scene.call.paths or ["."]
    ]
    return all(
        any(_path_matches(pattern, paths.resolve(path), scene) for pattern in patterns) for path in touched
    )


def _names_tool(name: str, tool: str) -> bool:
    name, tool = name.lower(), tool.lower()
    is_kin = (name == "read" and tool in _READERS) or (name == "edit" and tool in _WRITERS)
    return is_kin or paths.starred(name, tool) or (name.startswith("mcp__") and tool.startswith(name + "__"))


def _touches(name: str, pattern: str, scene: Scene, effects: Effects) -> bool:
    if pattern in ("", "*"):
        return _names_tool(name, scene.call.tool)
    kind = name.lower()
    if kind in _SHELLS:
        return any(_forbids(pattern, part) for part in effects.parts if part.words)
    if kind == "webfetch":
        return any(_url_matches(pattern, url) for url in effects.urls)
    if kind in _WRITERS:
        return any(_path_matches(pattern, path, scene) for path in written_paths(effects))
    if kind == "read" or (kind in _READERS and _names_tool(name, scene.call.tool)):
        return any(_path_matches(pattern, path, scene) and shows() for path, shows in read_paths(effects))
    values = [value for value in scene.call.raw.values() if isinstance(value, str)]
    return _names_tool(name, scene.call.tool) and any(paths.starred(pattern, value) for value in values)


def _spellings(path: str, effects: Effects) -> set[str]:
    path = marks.known_part(path)
    return {os.path.normpath(path), paths.resolve(path, effects.links)}


def written_paths(effects: Effects) -> Iterator[str]:
    for write in effects.writes:
        yield from _spellings(write.path, effects)


def read_paths(effects: Effects) -> Iterator[tuple[str, Callable[[], bool]]]:
    """Each path that is read, with a costlier test of whether anything of it comes out."""
    for read in effects.reads:
        files = read.below() if read.below and read.exposed else _spellings(read.path, effects)
        for path in files:
            yield path, lambda read=read, path=path: read.shows is None or read.shows(path)  # type: ignore[misc]


def _path_matches(pattern: str, path: str, scene: Scene) -> bool:
    """`//x` starts at the file system's root, `~/x` at home, and anything else at the workspace."""
    if pattern.startswith("//"):
        return globs.matches([pattern[1:]], paths.relative(path, ""))
    if pattern.startswith("~/"):
        return paths.is_within(path, scene.home) and globs.matches(
            [pattern[1:]], paths.relative(path, scene.home)
        )
    anchored = pattern[1:] if pattern.startswith("./") else pattern
    if paths.is_within(path, scene.root) and globs.matches([anchored], paths.relative(path, scene.root)):
        return True
    # An absolute path with one slash, or a name that may stand at any depth.
    is_general = pattern.startswith("/") or (not paths.is_within(path, scene.root) and anchored == pattern)
    return is_general and globs.matches([pattern], paths.relative(path, ""))


def _url_matches(pattern: str, url: str) -> bool:
    if not pattern.startswith("domain:"):
        return paths.starred(pattern, url)
    from shield.gate.permissions.hosts import locate

    place = locate(url)
    return place is not None and paths.starred(pattern.removeprefix("domain:").strip().lower(), place[0])


def _line_matches(pattern: str, words: Sequence[str]) -> bool:
    """`git push *` and `git push:*` also match a bare `git push`."""
    line = " ".join(words)
    return paths.starred(pattern, line) or (pattern.endswith(" *") and paths.starred(pattern[:-2], line))


def _normalised(pattern: str) -> str:
    pattern = " ".join(pattern.replace('"', "").replace("'", "").split())
    return pattern[:-2] + " *" if pattern.endswith(":*") else pattern


def _allows(pattern: str, part: Part) -> bool:
    pattern = _normalised(pattern)
    if not part.words or not marks.is_known(part.words[0]):
        return False
    is_prefix = pattern.endswith(" *") and len(pattern.split()) > 2
    if _line_matches(pattern, part.words) or (
        is_prefix and paths.starred(pattern[:-2] + ":*", " ".join(part.words))
    ):
        return True
    # The same words, with the flags standing elsewhere.
    wanted, given = (
        [word for word in words if word.startswith("-")] for words in (pattern.split(), part.words)
    )
    plain = " ".join(word for word in pattern.split() if word not in wanted)
    others = [word for word in part.words if word not in given]
    if not wanted or not _line_matches(plain + " *" * pattern.endswith("*") * (plain[-1:] != "*"), others):
        return False
    has_all = all(any(paths.starred(flag, word) for word in given) for flag in wanted)
    return has_all and (pattern.endswith("*") or len(wanted) == len(given))


def _forbids(pattern: str, part: Part) -> bool:
    """Flags match wherever they stand and however they are spelled; the other words match in order."""
    pattern = _normalised(pattern)
    if _line_matches(pattern, part.words) or _line_matches(pattern, part.operands):
        return True
    words = pattern.split()
    wanted, plain = [], []
    for previous, word in zip(["", *words], words, strict=False):
        if word.startswith("-") and word != "--":
            wanted.append(word)
        elif word != "--" and not any(paths.starred(f"{previous}={word}", given) for given in part.options):
            plain.append(word)
    if not wanted or not all(_has_flag(flag, part.options) for flag in wanted):
        return False
    start = " ".join(plain).removesuffix(" *")
    return _line_matches(start + " *", part.operands)


def _has_flag(flag: str, options: set[str]) -> bool:
    if any(paths.starred(flag, option) for option in options):
        return True
    letters = flag.strip("-*")
    return not flag.startswith("--") and bool(letters) and all(f"-{letter}" in options for letter in letters)
