"""Proving that the guard is live: run the hooks that git would run, on a planted token."""

from __future__ import annotations

import os
import shlex
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from shield.detect.examples import sample
from shield.errors import BLOCKED, GitError, ShieldError
from shield.git.repository import Repository
from shield.guard.edit import check_edit
from shield.guard.hooks import PROBE
from shield.install import in_place, included, scripts
from shield.install.agents import agent_checks
from shield.install.checks import Check
from shield.policy.allowlist import read_allowlist
from shield.policy.load import load_policy
from shield.policy.schema import Policy

_OLDEST_GIT = (2, 30)
_PLANTED_RULE = "github-pat"
_PLANTED_FILE = "shield-doctor.txt"
_HOOK_TIMEOUT = 120


def examine(repo: Repository | None) -> list[Check]:
    """Outside a repository, the checks are of what a new repository would get."""
    root = repo.root if repo and not repo.bare else None
    version = included.git_version()
    checks = [Check("git", version >= _OLDEST_GIT, ".".join(map(str, version)), "install git 2.30 or later")]
    token = sample(_PLANTED_RULE)
    try:
        policy = load_policy(root)
        checks.append(_check_policy(root, policy, token))
        runtimes = agent_checks(root, policy)
    except ShieldError as error:
        checks.append(Check("policy", False, str(error), "correct that line"))
        runtimes = []
    with tempfile.TemporaryDirectory() as folder:
        decoy = _Decoy(Path(folder), token)
        subject = repo or Repository.open(folder)
        mend = (
            "shield install --global"
            if repo is None
            else "shield install --server"
            if repo.bare
            else "shield install"
        )
        for event in scripts.SERVER_EVENTS if subject.bare else scripts.CLIENT_EVENTS:
            checks.append(_check_hook(subject, event, decoy, f"run `{mend}`"))
    return checks + runtimes


def _check_policy(root: str | None, policy: Policy, token: str) -> Check:
    if root:
        read_allowlist(root)
    if not check_edit(root, _PLANTED_FILE, b"", token.encode(), None, logged=False).blocking:
        return Check(
            "policy", False, "it excuses a planted token", "narrow its exceptions; see `shield policy`"
        )
    return Check("policy", True, ", ".join(policy.files.values()) or "defaults")


def _check_hook(repo: Repository, event: str, decoy: _Decoy, mend: str) -> Check:
    name = f"{event} hook"
    hooks = Path(repo.root, repo.lines("rev-parse", "--git-path", "hooks")[0])
    file = in_place.slot(hooks, event)
    runnable = os.access(hooks / event, os.X_OK) and os.access(file, os.X_OK)
    ours = [*_config_hooks(repo, event), *([file] if scripts.is_guard(file) and runnable else [])]
    if not ours:
        return Check(name, False, *_why_absent(repo, event, file, mend))
    for script in ours:
        if problem := decoy.probe(script, event):
            return Check(name, False, f"{script} did not block a planted token: {problem}", mend)
        if not scripts.is_current(script):
            return Check(name, False, f"{script} is stale: another version or copy of Shield wrote it", mend)
    return Check(name, True, f"{ours[0]} blocked a planted token")


def _config_hooks(repo: Repository, event: str) -> Iterator[Path]:
    name = included.HOOK_NAME_PREFIX + event
    if not included.has_config_hooks():
        return
    try:
        listed = repo.lines("hook", "list", event)  # one that is switched off has a further column
    except GitError:
        return  # there are none
    if name in listed:
        words = shlex.split(repo.config(f"hook.{name}.command"))
        if len(words) == 1 and scripts.is_guard(script := Path(repo.root, words[0])):
            yield script


def _why_absent(repo: Repository, event: str, file: Path, mend: str) -> tuple[str, str]:
    """The cause and its mend."""
    if scripts.is_guard(file):
        return f"{file} is not executable", mend
    name = included.HOOK_NAME_PREFIX + event
    if repo.config(f"hook.{name}.command"):
        if not included.has_config_hooks():
            return "it is installed as a config-based hook, which this older git ignores", mend
        return (
            f"git's configuration switches off or replaces hook.{name}",
            "see `git config --show-origin --get-regexp ^hook`",
        )
    hooks_path = included.hooks_path_setting(["-C", repo.root])
    if hooks_path is not None:
        origin = repo.lines("config", "--show-origin", "--get", "core.hooksPath")[0].partition("\t")[0]
        mend = (
            mend
            if origin.startswith("file:")
            else "unset it; where an agent sets it, run `shield install --agent NAME`"
        )
        return f"core.hooksPath is {hooks_path!r} ({origin}), where Shield has no hook", mend
    return f"{file} is another program's hook, not Shield's" if file.exists() else "not installed", mend


class _Decoy:
    """A scratch repository with a token staged and, on no branch, committed."""

    def __init__(self, folder: Path, token: str) -> None:
        self._folder = folder
        self._env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        (folder / _PLANTED_FILE).write_text(token)
        self._git("init", "--quiet", "--template=")
        self._git("add", "--force", _PLANTED_FILE)
        who = ("-c", "user.name=doctor", "-c", "user.email=doctor@localhost")
        self._commit = self._git(*who, "commit-tree", "--no-gpg-sign", "-m", "probe", self._git("write-tree"))

    def _git(self, *args: str) -> str:
        done = subprocess.run(["git", *args], cwd=self._folder, env=self._env, capture_output=True, text=True)
        if done.returncode:
            raise GitError(f"cannot make a scratch repository: {done.stderr.strip()}")
        return done.stdout.strip()

    def probe(self, script: Path, event: str) -> str:
        """What went wrong when the hook ran here. Empty if it blocked the token."""
        none = "0" * len(self._commit)
        args, stdin = {
            "pre-push": (["origin", "origin"], f"HEAD {self._commit} refs/heads/probe {none}\n"),
            "pre-receive": ([], f"{none} {self._commit} refs/heads/probe\n"),
        }.get(event, ([], ""))
        # As an agent, since a person's own commit may only warn.
        env = self._env | {PROBE: "1", "AI_AGENT": "doctor", "GIT_INDEX_FILE": ".git/index"}
        try:
            done = subprocess.run(
                ["sh", script, *args],
                cwd=self._folder,
                env=env,
                input=stdin.encode(),
                capture_output=True,
                timeout=_HOOK_TIMEOUT,
            )
        except subprocess.TimeoutExpired:
            return "it did not finish"
        said = done.stderr.decode(errors="replace").strip()
        if done.returncode == BLOCKED and f"[{_PLANTED_RULE}]" in said:
            return ""
        return said.partition("\n")[0] or f"exit {done.returncode}"
