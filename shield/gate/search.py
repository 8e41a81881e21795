"""Which files a recursive search opens, and whether it would print from one."""

from __future__ import annotations

import os

from shield import globs
from shield.gate import marks, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

BASIC, EXTENDED, FIXED = "basic", "extended", "fixed"


def line_matcher(patterns: Sequence[str], syntax: str, flags: set[str]) -> Callable[[str], bool] | None:
    """A test of whether grep selects a line. None if the patterns cannot be worked out."""
    if not all(map(marks.is_known, patterns)) or "multiline" in flags:
        return None
    import re2

    translate = {FIXED: re2.escape, BASIC: _from_basic, EXTENDED: _from_extended}[syntax]
    expression = "|".join(f"(?:{translate(line)})" for pattern in patterns for line in pattern.split("\n"))
    if "whole-line" in flags:
        expression = f"^(?:{expression})$"
    elif "whole-word" in flags:
        expression = rf"(?:^|\W)(?:{expression})(?:\W|$)"
    options = re2.Options()
    options.log_errors = False
    is_folded = "ignore-case" in flags or ("smart-case" in flags and "".join(patterns).islower())
    options.case_sensitive = not is_folded
    try:
        compiled = re2.compile(marks.encode(expression), options)
    except re2.error:
        return None
    return lambda line: bool(compiled.search(marks.encode(line))) != ("invert" in flags)


def _from_extended(pattern: str) -> str:
    return pattern.replace(r"\<", r"\b").replace(r"\>", r"\b")


def _from_basic(pattern: str) -> str:
    """In a basic expression `|+?(){}` are plain, and special after a backslash."""
    pieces = []
    characters = iter(_from_extended(pattern))
    for char in characters:
        if char == "\\":
            char = next(characters, "\\")
            pieces.append(char if char in "|+?(){}" else "\\" + char)
        else:
            pieces.append("\\" + char if char in "|+?(){}" else char)
    return "".join(pieces)


def prints_from(path: str, patterns: Sequence[str], syntax: str, flags: set[str]) -> bool:
    text = paths.text_of(path)
    if "every-line" in flags or not marks.is_known(text):
        return True
    if "invert" not in flags and _lacks_every_word(text, patterns):
        return False
    selects = line_matcher(patterns, syntax, flags)
    return selects is None or any(map(selects, text.splitlines()))


def _lacks_every_word(text: str, patterns: Sequence[str]) -> bool:
    """Most searches are for plain words, and this spares them the loading of a regular expression engine."""
    words = "|".join(patterns).removeprefix("(?i)").replace("\\|", "|").lower().split("|")
    is_plain = all(char.isalnum() or char in " _-/:=,'\"" for word in words for char in word)
    return is_plain and "".join(words).isascii() and not any(word in text.casefold() for word in words)


class IgnoringWalk:
    """The choice of files that ripgrep and its kind make.

    Hidden and ignored files are left out unless asked for. A glob that names a file overrides both.
    """

    def __init__(self, top: str, filters: Sequence[str], hidden: bool, ignored: bool) -> None:
        from shield.git.repository import find_root

        self.is_folder = os.path.isdir(top)
        self._top = top
        self._hidden = hidden
        self._root = None if ignored else find_root(top)
        alternatives = [each for pattern in filters for each in paths.braces(pattern)]
        self._filters = [(pattern.removeprefix("!"), pattern.startswith("!")) for pattern in alternatives]
        self._only_named = any(not excludes for _, excludes in self._filters)
        listed = paths.content_of(os.path.join(self._root, ".gitignore")) if self._root else None
        self._ignored_at_root = (listed or b"").decode("utf-8-sig", "replace").splitlines()

    def _verdict(self, path: str) -> bool | None:
        """True if a glob names the path, False if one excludes it. The last glob that matches decides."""
        name = paths.relative(path, self._top)
        for pattern, excludes in reversed(self._filters):
            pattern = pattern.removeprefix("./").rstrip("/")
            spellings = (name, "/" + name) if "/" in pattern else (name.rpartition("/")[2],)
            variants = (pattern, pattern.replace("**/", ""))
            if any(paths.wildcard(variant, spelling) for variant in variants for spelling in spellings):
                return not excludes
        return None

    def keep(self, path: str, is_folder: bool) -> bool:
        if (verdict := self._verdict(path)) is not None:
            return verdict
        if os.path.basename(path).startswith(".") and not self._hidden:
            return False
        if not is_folder:
            return not self._only_named
        return not self._is_ignored_folder(path)

    def _is_ignored_folder(self, path: str) -> bool:
        """A short cut past `node_modules` and the like, unless the search was pointed at one."""
        if not self._root:
            return False
        try:
            return globs.matches(
                self._ignored_at_root, paths.relative(path, self._root) + "/"
            ) and not globs.matches(self._ignored_at_root, paths.relative(self._top, self._root) + "/")
        except ValueError:
            return False

    def files(self) -> list[str]:
        """Every file that the search opens. It starts git."""
        from shield.gate.git_queries import ask

        found = list(paths.files_below(self._top, self.keep)) if self.is_folder else [self._top]
        listed = (
            ask(self._top, "ls-files", "-zcoi", "--exclude-standard", "--directory") if self._root else []
        )
        ignored = {os.path.join(self._top, name) for name in listed}
        return [path for path in found if path not in ignored or self._verdict(path)]

    def opens(self, path: str) -> bool:
        """The last word on a file that `keep` let through. It starts git, so ask only when it matters."""
        from shield.gate.git_queries import is_ignored

        if not self._root or self._verdict(path):
            return True
        return is_ignored(self._top) or not is_ignored(path, by_rules_alone=True)
