"""Hostile input and a failing machine give the right verdict or a clear refusal."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from shield.guard import scanner
from shield.guard.files import check_files
from tests.support import AGENT, Repo, places, run

SHIELD = [sys.executable, "-m", "shield"]


def refused(done, cause):
    return done.returncode == 2 and cause in done.stderr + done.stdout and "Traceback" not in done.stderr


def test_damaged_cache_is_rebuilt(repo, token, shared_cache, tmp_path):
    repo.stage({"a.txt": token})
    repo.findings()
    cache = shutil.copytree(shared_cache, tmp_path / "cache", ignore=shutil.ignore_patterns("*.tmp"))
    rng = random.Random(0)
    for file in (path for path in cache.rglob("*") if path.is_file() and path.stat().st_size):
        data = bytearray(file.read_bytes())
        data[rng.randrange(len(data))] ^= 1
        file.write_bytes(data[: rng.choice([None, 3])])
    assert places(repo.findings(env={"XDG_CACHE_HOME": str(cache)})) == [("a.txt", 1)]


def test_home_that_cannot_be_written(guarded, token):
    env = {"HOME": "/proc/none", "XDG_CACHE_HOME": "/proc/none"}
    done = guarded.try_commit({"a.txt": token}, env=env)
    assert "commit blocked" in done.stderr and "Traceback" not in done.stderr


def test_full_disk_for_the_report(repo):
    repo.write("a.txt", "fine")
    assert refused(repo.shield("scan", "a.txt", "--output", "/dev/full"), "No space")
    assert refused(
        run(["sh", "-c", '"$@" >/dev/full', "sh", *SHIELD, "scan", "a.txt"], repo.path), "No space"
    )


@pytest.mark.parametrize("damage", ["missing object", "corrupt object", "corrupt index", "missing HEAD"])
def test_damaged_repository(repo, damage):
    head = repo.commit({"a.txt": "one"})
    repo.stage({"a.txt": "two" * 100})
    name = head if damage == "missing HEAD" else repo.git("rev-parse", ":a.txt").stdout.strip()
    file = repo.path / ".git" / ("index" if damage == "corrupt index" else f"objects/{name[:2]}/{name[2:]}")
    data = file.read_bytes()
    file.unlink()
    if damage.startswith("corrupt"):
        file.write_bytes(data[: len(data) // 2])
    assert refused(repo.shield("scan"), "")


@pytest.mark.parametrize("command", ["cat-file", "diff-tree", "rev-list"])
def test_git_killed_midway(repo, tmp_path, command):
    for number in range(3):
        repo.commit({f"{number}.txt": "fine\n" * 100})
    fake = Repo(tmp_path / "bin")
    real = shutil.which("git")
    fake.write_hook(
        "git", f'case "$*" in *" {command} "*) {real} "$@" | head -c 60; kill -9 $$;; esac; exec {real} "$@"'
    )
    done = repo.shield("scan", "--range", "HEAD", env={"PATH": f"{fake.path}:{os.environ['PATH']}"})
    assert refused(done, "killed by signal 9")


def test_eight_commits_at_once_in_eight_worktrees(guarded, make_token, tmp_path):
    trees = [Repo(tmp_path / f"tree{number}") for number in range(8)]
    for number, tree in enumerate(trees):
        guarded.git("worktree", "add", "-q", tree.path)
        tree.stage({"a.txt": make_token() if number % 2 else "fine"})
    with ThreadPoolExecutor(8) as pool:
        codes = [done.returncode for done in pool.map(lambda tree: tree.try_commit(env=AGENT), trees)]
    assert codes == [0, 1] * 4


def test_too_many_findings_is_said(tmp_path, make_token, monkeypatch):
    monkeypatch.setattr(scanner, "MAX_FINDINGS", 50)
    (tmp_path / "a.txt").write_text(" ".join(make_token() for _ in range(80)))
    findings = check_files([str(tmp_path / "a.txt")]).findings
    assert len(findings) == 51 and findings[-1].rule == "not-scanned" and findings[-1].level == "block"


def test_endless_line_is_read_in_bounded_memory(tmp_path, token):
    script = '(head -c 300000000 /dev/zero | tr "\\0" a; echo " $TOKEN") | (ulimit -v 250000; "$@" scan -)'
    done = run(["sh", "-c", script, "sh", *SHIELD], tmp_path, {"TOKEN": token})
    assert done.returncode == 1 and "-:1" in done.stdout


def test_interrupt_ends_quietly(tmp_path):
    process = subprocess.Popen(
        [*SHIELD, "scan", "-"], cwd=tmp_path, stdin=subprocess.PIPE, stderr=subprocess.PIPE
    )
    process.stdin.write(b"text\n" * 100_000)  # more than a pipe holds, so the scan is under way
    process.stdin.flush()
    time.sleep(0.1)
    process.send_signal(signal.SIGINT)
    said = process.communicate(timeout=30)[1]
    assert process.returncode == 130 and said.strip() == b"shield: interrupted"


@pytest.mark.parametrize("closed", ["<&-", ">&-", "2>&-", "<&- >&- 2>&-"])
def test_closed_streams_change_no_verdict(repo, token, closed):
    command = ["sh", "-c", f'"$@" scan {closed}', "sh", *SHIELD]
    repo.stage({"a.txt": "fine"})
    assert run(command, repo.path).returncode == 0
    repo.stage({"a.txt": token})
    done = run(command, repo.path)
    assert done.returncode == 1 and "Traceback" not in done.stderr
