"""What the gate asks git. None of it starts a program that a repository's settings name."""

from __future__ import annotations

import os

from shield.errors import GitError
from shield.gate import marks, paths
from shield.git.repository import find_root, start_git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from shield.gate.effects import Staging


def ask(folder: str, *args: str, options: Sequence[str] = ()) -> list[str]:
    """The NUL-separated items that git prints in a folder. None if it fails."""
    try:
        output = start_git(["-C", folder, *options], *args).read()
    except GitError:
        return []
    return [os.fsdecode(item) for item in output.split(b"\0") if item]


def setting(folder: str, key: str) -> str:
    return "".join(ask(folder, "config", "-z", "--get", key)) if os.path.isdir(folder) else ""


def is_ignored(path: str, by_rules_alone: bool = False) -> bool:
    """Whether git ignores a resolved path. A tracked file is not ignored, unless `by_rules_alone`."""
    root = find_root(path)
    if root is None or root == path:
        return False
    options = ["--no-index"] if by_rules_alone else []
    return bool(ask(root, "check-ignore", *options, "--", "./" + paths.relative(path, root)))


def is_tracked(path: str) -> bool:
    folder, name = os.path.split(path)
    return bool(ask(folder, "ls-files", "-z", "--", f":(literal){name}"))


def may_name_filters(root: str) -> bool:
    """Whether a repository's own settings could name a filter. Asking git would cost a tenth of a call."""
    from shield.gate.protections.guard_files import git_folders

    files = [
        os.path.join(folder, name) for folder in git_folders(root) for name in ("config", "config.worktree")
    ]
    settings = b"".join(paths.content_of(file) or b"" for file in files).lower()
    return b"filter" in settings or b"include" in settings


def without_filters(folder: str, options: Sequence[str] = ()) -> list[str]:
    """The options with which git can tell whether a file changed, and not run its clean filter."""
    keys = ask(folder, "config", "-z", "--name-only", "--get-regexp", r"^filter\.", options=options)
    off = [f"{key}={'false' if key.endswith('.required') else ''}" for key in keys]
    if any(setting.count("=") > 1 for setting in off):
        raise GitError("a filter's name holds `=`, so it cannot be switched off for the scan")
    return [*options, *(word for setting in off for word in ("-c", setting))]


def files_to_stage(staging: Staging, options: Sequence[str] = ()) -> list[str]:
    """The changed files that a staging takes, relative to the top of the work tree."""
    kinds = ["--modified", *(["--others"] * staging.untracked)]
    if not staging.ignored:
        kinds += ["--exclude-standard", *(f"--exclude={pattern}" for pattern in staging.exclusions)]
    is_known = staging.pathspecs and all(map(marks.is_known, staging.pathspecs))
    process = start_git(
        ["-C", staging.folder, *without_filters(staging.folder, options)],
        *("ls-files", "-z", "--full-name", *kinds, "--", *(staging.pathspecs if is_known else [":/"])),
    )
    return [os.fsdecode(item) for item in process.read().split(b"\0") if item]
