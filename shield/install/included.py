"""Shield's scripts in a folder of their own, which one include in git's configuration switches on.

git 2.54 and later run them as config-based hooks, beside whatever else there is. For older git the folder
becomes `core.hooksPath`, and forwards every hook to where git would have looked.
"""

from __future__ import annotations

import os
import re
import shlex
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from shield.errors import GitError
from shield.files import write_atomically
from shield.git.repository import start_git
from shield.install import scripts

HOOK_NAME_PREFIX = "shield-"

# A condition that always holds. Unlike `[include]`, its section is new, so it comes last and its values win.
_INCLUDE_KEY = "includeIf.gitdir:**.path"
_CREATED_MARK = "config-created"
# push-to-checkout and proc-receive are absent: merely having them changes what git does.
_FORWARDED = """
    applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg commit-msg
    post-commit pre-rebase post-checkout post-merge pre-push pre-receive update post-receive post-update
    reference-transaction pre-auto-gc post-rewrite sendemail-validate post-index-change
    p4-changelist p4-prepare-changelist p4-post-changelist p4-pre-submit
"""


@dataclass(frozen=True)
class Scope:
    """One of git's configuration files, and the folder in which Shield keeps what belongs to it."""

    option: tuple[str, ...]
    home: Path
    # For a repository: how the file's own folder, and the work tree, reach `home` even after a move.
    from_config: str = ""
    from_work_tree: str = ""

    @property
    def hooks(self) -> Path:
        return self.home / "hooks"

    @property
    def include(self) -> str:
        return f"{self.from_config or self.home.as_posix()}/hooks/gitconfig"

    def config(self, *args: str) -> bytes:
        return start_git([], "config", *self.option, *args).read()


def git_version() -> tuple[int, ...]:
    return tuple(map(int, re.findall(rb"\d+", start_git([], "version").read())[:3]))


def has_config_hooks() -> bool:
    return git_version() >= (2, 54)


def is_shields_folder(hooks_path: str) -> bool:
    return Path(hooks_path).parts[-2:] == ("shield", "hooks")


def hooks_path_setting(options: Sequence[str], *scope: str) -> str | None:
    """The `core.hooksPath` that would hold without Shield's."""
    try:
        listing = start_git(
            [*options], "config", *scope, "--includes", "-z", "--type=path", "--get-all", "core.hooksPath"
        ).read()
    except GitError as error:
        if error.status != 1:
            raise
        return None
    return next(
        (path for path in os.fsdecode(listing).split("\0")[-2::-1] if not is_shields_folder(path)), None
    )


def install(scope: Scope, events: Sequence[str], previous_folder: str | None) -> None:
    """`previous_folder` is where git looks for hooks without Shield; None for each repository's own."""
    config_hooks = has_config_hooks()
    previous = (
        scripts.REPOSITORY_HOOK if previous_folder is None else scripts.previous_in(previous_folder or "/")
    )
    for event in _FORWARDED.split():
        if event in events:
            scripts.write_guard(scope.hooks / event, event, scripts.NO_PREVIOUS if config_hooks else previous)
        elif config_hooks:
            (scope.hooks / event).unlink(missing_ok=True)
        else:
            scripts.write_forwarder(scope.hooks / event, event, previous)

    def settings(folder: str) -> str:
        if not config_hooks:
            return f"[core]\n\thooksPath = {_quoted(folder)}\n"
        return "".join(
            f'[hook "{HOOK_NAME_PREFIX}{event}"]\n\tevent = {event}\n'
            f"\tcommand = {_quoted(shlex.quote(f'{folder}/{event}'))}\n"
            for event in events
        )

    main = settings(scope.hooks.as_posix())
    if scope.from_work_tree:
        write_atomically(str(scope.hooks / "linked.gitconfig"), os.fsencode(main), 0o644)
        main = settings(f"{scope.from_work_tree}/hooks")
        main += '[includeIf "gitdir:**/.git/worktrees/*"]\n\tpath = linked.gitconfig\n'
    write_atomically(str(scope.hooks / "gitconfig"), os.fsencode(main), 0o644)
    try:
        scope.config("--list")
    except GitError:
        (scope.hooks / _CREATED_MARK).touch()
    _remove_include(scope)
    scope.config("--add", _INCLUDE_KEY, scope.include)


def uninstall(scope: Scope) -> bool:
    file = _remove_include(scope)
    if file and (scope.hooks / _CREATED_MARK).exists() and not file.stat().st_size:
        file.unlink()
    if not (scope.hooks / "gitconfig").exists():
        return file is not None
    shutil.rmtree(scope.hooks)
    return True


def _remove_include(scope: Scope) -> Path | None:
    """Gives the file that held the include, if one did."""
    try:
        listing = scope.config("-z", "--show-origin", "--fixed-value", "--get", _INCLUDE_KEY, scope.include)
    except GitError as error:
        if error.status != 1:
            raise
        return None
    scope.config("--fixed-value", "--unset-all", _INCLUDE_KEY, scope.include)
    return Path(os.fsdecode(listing.split(b"\0")[0]).removeprefix("file:"))


def _quoted(value: str) -> str:
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
