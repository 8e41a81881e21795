"""Choosing how to hook into git, for one repository, one user or the whole machine."""

from __future__ import annotations

import os
import random
from pathlib import Path

from shield import places
from shield.actor import agent_name
from shield.errors import ShieldError
from shield.git.repository import Repository
from shield.guard.granting import approve_history
from shield.guard.hooks import CLEAN_MARK
from shield.install import in_place, included, scripts
from shield.policy.approvals import Approvals

_OLD_GIT_NOTE = (
    "This git is older than 2.54, so Shield set core.hooksPath and forwards to each repository's own hooks. "
    "Where a repository sets its own (husky does), run `shield install` in it. "
    "To add the pre-commit framework to a repository, use `GIT_CONFIG=/dev/null pre-commit install`."
)


def install_repository(repo: Repository, server: bool) -> list[str]:
    if server != repo.bare:
        wanted = "--server needs a bare repository" if server else "this repository is bare; use --server"
        raise ShieldError(wanted)
    events = scripts.SERVER_EVENTS if server else scripts.CLIENT_EVENTS
    common = Path(repo.common_dir)
    hooks = common / "hooks"
    hooks_path = included.hooks_path_setting(["-C", repo.root])
    if hooks_path is None and hooks.is_symlink():
        hooks_path = str(hooks)  # it leads to a tracked or shared folder, which is not Shield's to change
    # lefthook rewrites the hook files whenever its configuration changes.
    if hooks_path is not None or (_uses_lefthook(repo) and included.has_config_hooks()):
        included.install(_repository_scope(repo), events, hooks_path)
        in_place.uninstall(common, events)
    else:
        in_place.install(common, events)
        included.uninstall(_repository_scope(repo))
    if not server and not agent_name():
        approve_history(repo)
    return [f"Shield guards {'pushes to' if server else 'commits and pushes in'} {repo.root}."]


def uninstall_repository(repo: Repository) -> list[str]:
    common = Path(repo.common_dir)
    removed = in_place.uninstall(common, scripts.SERVER_EVENTS if repo.bare else scripts.CLIENT_EVENTS)
    removed |= included.uninstall(_repository_scope(repo))
    Approvals(repo.common_dir).forget_history()
    for mark in (*common.glob(f"{CLEAN_MARK}*"), *common.glob(f"worktrees/*/{CLEAN_MARK}*")):
        mark.unlink(missing_ok=True)
    in_place.remove_if_empty(common / places.LOCAL_FOLDER)
    return [f"Removed Shield's hooks from {repo.root}."] if removed else []


def install_everywhere(managed: bool) -> list[str]:
    scope = _wide_scope(managed)
    hooks_path = None if managed else included.hooks_path_setting([], "--global")
    if hooks_path is None and (managed or not os.environ.get("GIT_CONFIG_NOSYSTEM")):
        hooks_path = included.hooks_path_setting([], "--system")
    included.install(scope, scripts.CLIENT_EVENTS, hooks_path)
    done = f"Shield guards every repository {'on this machine' if managed else 'of this user'}."
    return [done] if included.has_config_hooks() else [done, _OLD_GIT_NOTE]


def uninstall_everywhere(managed: bool) -> list[str]:
    scope = _wide_scope(managed)
    removed = included.uninstall(scope)
    in_place.remove_if_empty(scope.home)
    return [f"Removed Shield's {'machine-wide' if managed else 'global'} hooks."] if removed else []


def warm_up() -> None:
    """Fill the caches, so that the first commit is as fast as any."""
    import compileall

    from shield.detect.examples import expand
    from shield.guard.scanner import Scanner
    from shield.policy.schema import Policy

    compileall.compile_dir(places.PACKAGE, quiet=2)  # not every installer does
    scanner = Scanner(Policy())
    scanner.path("settings.py", None)
    scanner.content("settings.py", expand('db_password = "{{alnum:20}}"\n', random.Random(0)).encode())


def _uses_lefthook(repo: Repository) -> bool:
    return any(
        any(Path(repo.root).glob(pattern)) for pattern in ("lefthook.*", ".lefthook.*", ".config/lefthook.*")
    )


def _repository_scope(repo: Repository) -> included.Scope:
    common = Path(repo.common_dir)
    from_work_tree = f".git/{places.LOCAL_FOLDER}" if common.name == ".git" and not repo.bare else ""
    option = ("--file", str(common / "config"))
    return included.Scope(option, common / places.LOCAL_FOLDER, places.LOCAL_FOLDER, from_work_tree)


def _wide_scope(managed: bool) -> included.Scope:
    if managed:
        return included.Scope(("--system",), Path(places.organisation_dir()))
    return included.Scope(("--global",), Path(places.config_dir()))
