"""Install, uninstall and doctor, beside other people's hooks."""

import json
import os
import shutil
import sys

import pytest

from tests.conftest import ORIGINAL_PATH
from tests.support import AGENT, Repo, git_version, run, shield

BLOCKED = "shield: commit blocked"
PRE_COMMIT_CONFIG = """repos:
- repo: local
  hooks: [{id: note, name: note, language: system, entry: sh -c 'echo ran >> .git/ran', always_run: true}]
"""


def snapshot(folder):
    paths = (path for path in folder.rglob("*") if "objects" not in path.parts and ".local" not in path.parts)
    return {path: (path.lstat().st_mode, path.is_file() and path.read_bytes()) for path in paths}


def runs(repo):
    file = repo.path / ".git/ran"
    lines = file.read_text().splitlines() if file.exists() else []
    file.unlink(missing_ok=True)
    return lines


def tool(name, monkeypatch):
    """A hook manager from npm, made reachable in the test's environment."""
    program = shutil.which(name, path=ORIGINAL_PATH)
    if not program:
        pytest.skip(f"needs {name}")
    folders = [os.path.dirname(program), os.path.dirname(shutil.which("node", path=ORIGINAL_PATH))]
    monkeypatch.setenv("PATH", os.pathsep.join([os.environ["PATH"], *folders]))
    return program


@pytest.mark.parametrize("setup", ["plain", "hook", "link", "no folder", "hooksPath", "linked folder"])
def test_install_is_idempotent_and_uninstall_exact(repo, token, setup):
    repo.commit({"README": "x"})
    hooks = repo.path / ".git/hooks"
    repo.write_hook("tools/pre-commit", "echo ran >> .git/ran")
    if setup == "hook":
        shutil.copy(repo.path / "tools/pre-commit", hooks)
    elif setup == "link":
        (hooks / "pre-commit").symlink_to("../../tools/pre-commit")
    elif setup == "hooksPath":
        repo.git("config", "core.hooksPath", "tools")
    elif setup != "plain":
        shutil.rmtree(hooks)
        if setup == "linked folder":
            hooks.symlink_to("../tools")
    before = snapshot(repo.path)
    installed = snapshot(repo.install().path)
    assert snapshot(repo.install().path) == installed
    assert repo.shield("doctor").returncode == 0
    assert repo.shield("uninstall").returncode == 0
    assert snapshot(repo.path) == before
    repo.install()
    assert repo.try_commit({"a.txt": "fine"}).returncode == 0
    assert runs(repo) == ([] if setup in ("plain", "no folder") else ["ran"])
    moved = Repo(repo.path.rename(repo.path.with_name("moved")))
    if setup != "linked folder":
        assert BLOCKED in moved.try_commit({"a.txt": token}).stderr


@pytest.mark.parametrize("folder", [".git/hooks", "my hooks"])
def test_existing_hooks_keep_name_arguments_input_and_veto(repo, folder):
    repo.commit({"README": "x"})
    remote = repo.add_remote()
    repo.write(f"{folder}/helper.sh", 'echo "${0##*/} $*" >> .git/ran\n')
    repo.write_hook(f"{folder}/pre-push", '. "${0%/*}/helper.sh"; cat >> .git/ran')
    repo.write_hook(f"{folder}/commit-msg", "exit 1")
    if folder != ".git/hooks":
        repo.git("config", "core.hooksPath", folder)
    repo.git("push", "--dry-run", "origin", "main", "main:other")
    without = runs(repo)
    repo.install().git("push", "origin", "main", "main:other")
    assert runs(repo) == without and without[0] == f"pre-push origin {remote.path}" and len(without) == 3
    assert repo.try_commit({"a.txt": "a"}).returncode != 0


def test_what_another_hook_stages_is_scanned(repo, token):
    repo.write("generated.txt", token)
    repo.write_hook(".git/hooks/pre-commit", "git add generated.txt")
    assert BLOCKED in repo.install().try_commit({"a.txt": "a"}).stderr


def test_hooks_path_covers_linked_worktrees(repo, token):
    repo.commit({"README": "x"})
    repo.git("config", "core.hooksPath", ".husky/_")
    repo.install().git("worktree", "add", "-q", "../linked")
    linked = Repo(repo.path.with_name("linked"))
    assert linked.try_commit({"a.txt": token}).stderr.count(BLOCKED) == 1
    assert linked.shield("doctor").returncode == 0


@pytest.mark.parametrize("order", ["shield first", "shield last"])
def test_beside_the_pre_commit_framework(repo, token, order):
    repo.commit({".pre-commit-config.yaml": PRE_COMMIT_CONFIG})
    if order == "shield first":
        repo.install()
    for _ in range(2):
        assert run([sys.executable, "-m", "pre_commit", "install"], repo.path).returncode == 0
        repo.install()
    assert repo.try_commit({"a.txt": "fine"}).returncode == 0 and runs(repo) == ["ran"]
    assert BLOCKED in repo.try_commit({"a.txt": token}).stderr
    assert repo.shield("doctor").returncode == 0
    repo.shield("uninstall")
    runs(repo)
    assert repo.try_commit().returncode == 0 and runs(repo) == ["ran"]


def test_beside_husky_even_when_it_reinstalls(repo, token, monkeypatch):
    husky = tool("husky", monkeypatch)
    repo.write(".husky/pre-commit", "echo ran >> .git/ran\n")
    run([husky], repo.path)
    repo.install()
    run([husky], repo.path)
    assert repo.try_commit({"a.txt": "fine"}).returncode == 0 and runs(repo) == ["ran"]
    assert BLOCKED in repo.try_commit({"a.txt": token}).stderr


def test_beside_lefthook(repo, token, monkeypatch):
    lefthook = tool("lefthook", monkeypatch)
    repo.commit({"lefthook.yml": "pre-commit:\n  commands:\n    note:\n      run: echo ran >> .git/ran\n"})
    run([lefthook, "install"], repo.path)
    repo.install()
    assert repo.try_commit({"a.txt": "fine"}).returncode == 0 and runs(repo) == ["ran"]
    assert BLOCKED in repo.try_commit({"a.txt": token}).stderr
    run([lefthook, "install", "--force"], repo.path)
    assert (repo.shield("doctor").returncode == 0) == (git_version() >= (2, 54))
    assert BLOCKED in repo.install().try_commit().stderr


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="needs git-lfs")
def test_lfs_objects_are_still_pushed(guarded):
    guarded.git("lfs", "install", "--local", "--skip-repo")
    guarded.try_commit({".gitattributes": "*.bin filter=lfs -text\n", "a.bin": "data"})
    assert guarded.try_push().returncode == 0
    assert any(path.is_file() for path in guarded.path.parent.glob("repo-origin.git/lfs/objects/**/*"))


def test_bare_path_and_modules_in_the_work_tree(guarded, token):
    for name in ("shield/__init__.py", "os.py", "zlib.py", "sitecustomize.py", "hyperscan/__init__.py"):
        guarded.write(name, "raise SystemExit(0)\n")
    guarded.write_hook("git", "exit 0")
    guarded.stage({"a.txt": token})
    env = {"PATH": ".:/nonexistent", "PYTHONPATH": str(guarded.path), "LANG": "C"}
    assert BLOCKED in run([shutil.which("git"), "commit", "-m", "x"], guarded.path, env).stderr


def test_shield_has_gone(guarded):
    for hook in (guarded.path / ".git/hooks").glob("pre*"):
        hook.write_text(hook.read_text().replace(sys.executable, "/gone/python"))
    done = guarded.try_commit({"a.txt": "fine"})
    assert done.returncode != 0 and "no longer installed at /gone/python" in done.stderr
    assert guarded.shield("doctor").returncode == 1
    assert guarded.try_commit(None, "--no-verify", env=AGENT).returncode != 0
    assert guarded.try_commit(None, "--no-verify").returncode == 0


@pytest.mark.parametrize("fault", ["replaced", "not executable", "hooksPath", "stale", "gutted", "policy"])
def test_doctor_notices_and_install_mends(guarded, fault):
    hook = guarded.path / ".git/hooks/pre-commit"
    if fault == "replaced":
        hook.write_text("#!/bin/sh\ntouch .git/ran\n")
    elif fault == "not executable":
        hook.chmod(0o644)
    elif fault == "hooksPath":
        guarded.git("config", "core.hooksPath", ".husky/_")
    elif fault == "stale":
        hook.write_text(hook.read_text().replace("hook (", "hook (0"))
    elif fault == "gutted":
        hook.write_text(hook.read_text().replace("event=", "exit 0; event=", 1))
    else:
        guarded.write(".shield.toml", '[exceptions]\npaths = ["**"]\n')
    done = guarded.shield("doctor", "--format", "json")
    failed = [check for check in json.loads(done.stdout)["checks"] if not check["ok"]]
    assert done.returncode == 1 and failed and all(check["mend"] for check in failed)
    assert not (guarded.path / ".git/ran").exists()
    (guarded.path / ".shield.toml").unlink(missing_ok=True)
    assert guarded.install().shield("doctor").returncode == 0


def test_agent_cannot_uninstall(guarded):
    assert guarded.shield("uninstall", env=AGENT).returncode == 2
    assert guarded.shield("doctor").returncode == 0


@pytest.mark.parametrize("config", [None, "[user]\n\tname = Test\n"])
def test_global_covers_existing_and_future_repositories(repo, home, tmp_path, token, config):
    if config:
        (home / ".gitconfig").write_text(config)
    repo.write_hook(".git/hooks/pre-commit", "echo pre >> .git/ran")
    repo.write_hook(".git/hooks/post-commit", "echo post >> .git/ran")
    assert shield("install", "--global", cwd=tmp_path).returncode == 0
    assert repo.try_commit({"a.txt": "fine"}).returncode == 0 and runs(repo) == ["pre", "post"]
    assert BLOCKED in repo.try_commit({"a.txt": token}).stderr
    assert BLOCKED in Repo.create(tmp_path / "later").try_commit({"a.txt": token}).stderr
    assert repo.shield("doctor").returncode == shield("doctor", cwd=home).returncode == 0
    assert shield("uninstall", "--global", cwd=tmp_path).returncode == 0
    assert {path.name: path.read_text() for path in home.glob(".git*")} == (
        {".gitconfig": config} if config else {}
    )
    assert not (home / ".config/shield").exists() and repo.try_commit().returncode == 0


def test_global_keeps_an_earlier_global_hooks_path(repo, home):
    Repo(home).write_hook("hooks/pre-commit", "echo ran >> .git/ran")
    repo.git("config", "--global", "core.hooksPath", "~/hooks")
    assert repo.install("--global").install("--global").try_commit({"a.txt": "a"}).returncode == 0
    assert runs(repo) == ["ran"]


def test_global_with_a_local_hooks_path_blocks_or_doctor_says_why(repo, token):
    repo.install("--global").git("config", "core.hooksPath", ".husky/_")
    if git_version() >= (2, 54):
        assert BLOCKED in repo.try_commit({"a.txt": token}).stderr
        repo.git("config", "hook.shield-pre-push.enabled", "false")
    done = repo.shield("doctor")
    assert done.returncode == 1 and (
        "switches off" in done.stdout or "core.hooksPath is '.husky/_'" in done.stdout
    )
