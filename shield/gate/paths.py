"""Paths as the operating system will see them, and bounded looks at files and folders."""

from __future__ import annotations

import os
import stat

from shield.gate import marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping

MAX_FILE_BYTES = 16 << 20
MAX_PATH_LENGTH = 4096
MAX_TREE_ENTRIES = 300_000
_GIT_OBJECTS = (os.path.join(os.sep + ".git", "objects"),)


class TreeTooLarge(Exception):
    """A folder holds more entries than the gate will look at."""


def absolute(word: str, cwd: str, home: str) -> str:
    """Where a word points. `..` is kept, because what it means depends on links."""
    if word.startswith("~"):
        user, slash, rest = word.partition("/")
        word = ({"~": home, "~+": cwd}.get(user) or os.path.expanduser(user)) + slash + rest
    elif word.startswith("/proc/self/cwd"):
        word = cwd + word.removeprefix("/proc/self/cwd")
    return os.path.join(cwd, word.partition("\0")[0])


def resolve(path: str, links: Mapping[str, str] | None = None, follow_last: bool = True) -> str:
    """The path with links and `..` resolved. `links` are links that do not exist yet."""
    if len(path) > MAX_PATH_LENGTH:
        return os.path.normpath(path)  # no system opens it, and resolving it would take quadratic time
    folder, name = os.path.split(path)
    if not follow_last and name not in ("", ".", ".."):
        return os.path.join(resolve(folder, links), name)
    if not links:
        return os.path.realpath(path)
    drive, rest = os.path.splitdrive(path)
    resolved = drive + os.sep
    for name in slashed(rest).split("/"):
        resolved = os.path.realpath(os.path.join(resolved, name))
        resolved = links.get(resolved, resolved)
    return resolved


def slashed(path: str) -> str:
    return path.replace(os.sep, "/")


def is_within(path: str, folder: str) -> bool:
    path, folder = os.path.normcase(path), os.path.normcase(folder)
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def relative(path: str, folder: str) -> str:
    """The `/`-separated way from a folder to a path within it."""
    return slashed(path[len(folder) :]).lstrip("/")


def content_of(path: str, limit: int = MAX_FILE_BYTES) -> bytes | None:
    """The start of a regular file. Anything else, such as a pipe that would block, gives None."""
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            return None
        with open(path, "rb") as file:
            return file.read(limit)
    except (OSError, ValueError):
        return None


def text_of(path: str, limit: int = MAX_FILE_BYTES) -> str:
    """A file's text, with a stand-in for what is unreadable or past the limit."""
    content = content_of(path, limit)
    if content is None:
        return marks.UNKNOWN
    return content.decode("utf-8", "replace") + (marks.UNKNOWN if len(content) == limit else "")


def walk(
    top: str,
    keep: Callable[[str, bool], bool] | None = None,
    follow_links: bool = False,
    skipped: tuple[str, ...] = (),
) -> Iterator[os.DirEntry[str]]:
    """The entries below a folder. `keep(path, is_folder)` leaves out a file or a whole folder.

    A folder whose path ends in one of `skipped` is not entered.
    """
    folders, seen, count = [top], set(), 0
    while folders:
        folder = folders.pop()
        try:
            if follow_links:
                if (real := os.path.realpath(folder)) in seen:
                    continue
                seen.add(real)
            with os.scandir(folder) as listing:
                entries = list(listing)
        except (OSError, ValueError):
            continue
        count += len(entries)
        if count > MAX_TREE_ENTRIES:
            raise TreeTooLarge
        for entry in entries:
            is_folder = os.path.isdir(entry) if follow_links else entry.is_dir(follow_symlinks=False)
            if keep is None or keep(entry.path, is_folder):
                yield entry
                if is_folder and not entry.path.endswith(skipped):
                    folders.append(entry.path)


def files_below(
    top: str, keep: Callable[[str, bool], bool] | None = None, follow_links: bool = False
) -> Iterator[str]:
    """The files that a recursive command opens. A link counts, by its target too, only if it is followed.

    git's objects are left out: they are many, compressed, and have no telling names.
    """
    for entry in walk(top, keep, follow_links, skipped=_GIT_OBJECTS):
        if entry.is_file(follow_symlinks=False):
            yield entry.path
        elif follow_links and os.path.isfile(entry):
            yield entry.path
            yield os.path.realpath(entry)


def starred(pattern: str, text: str) -> bool:
    """Whether a pattern, in which only `*` is special, matches the whole text."""
    first, *others = pattern.split("*")
    if not others:
        return pattern == text
    position = len(first)
    for piece in others[:-1]:
        position = text.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return text.startswith(first) and text.endswith(others[-1]) and position <= len(text) - len(others[-1])


def wildcard(pattern: str, text: str) -> bool:
    """Whether a shell pattern matches the whole text; `*` crosses slashes."""
    if "?" not in pattern and "[" not in pattern:
        return starred(pattern, text)
    from fnmatch import fnmatchcase  # it imports `re`, which is slow

    return fnmatchcase(text, pattern)


def braces(pattern: str, limit: int = 10_000) -> list[str]:
    """The alternatives of `{a,b}` and `{1..3}`, escapes kept. Past the limit, one unknown."""
    if "{" not in pattern or ("," not in pattern and ".." not in pattern):
        return [pattern]
    import bracex

    try:
        return list(bracex.expand(pattern, keep_escapes=True, limit=limit))
    except (bracex.ExpansionLimitException, RecursionError):
        return [marks.UNKNOWN]


def glob(pattern: str, cwd: str, hidden: bool = False) -> list[str]:
    """The paths that a pattern selects, spelled as the pattern is. Python's own has no limit."""
    found, budget = [""], MAX_TREE_ENTRIES
    *folders, last = slashed(pattern).split("/")
    for piece, ending in [*((folder, "/") for folder in folders), (last, "")]:
        if not any(char in piece for char in "*?["):
            found = [start + piece + ending for start in found]
            continue
        starts, found = dict.fromkeys(found), []
        shows_all = hidden or piece.startswith(".")
        for start in starts:
            top = os.path.join(cwd, start)
            below = _names_below(top, piece == "**", shows_all)
            if (budget := budget - len(below)) < 0:
                raise TreeTooLarge
            found += [start + name + ending for name in below if wildcard(piece, name)]
            found += [start] * (piece == "**" and bool(ending or start))
    return sorted({name for name in found if name and os.path.lexists(os.path.join(cwd, name))})


def _names_below(top: str, recursive: bool, hidden: bool) -> list[str]:
    names = []

    def note(path: str, is_folder: bool) -> bool:
        if is_shown := hidden or not os.path.basename(path).startswith("."):
            names.append(relative(path, top))
        return is_shown and recursive

    for _ in walk(top, note):
        pass
    return names
