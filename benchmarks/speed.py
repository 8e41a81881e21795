"""Time Shield beside its peers on real commits, pushes, histories and folders.

usage: python -m benchmarks.speed --project CLONE [--histories CLONE...] [--folder DIR] [--save]

Peers are taken from PATH. Hooks are timed through a real `git commit` or `git push`, less the time of the
same command with no hook. Every run's exit code is checked, and hooks must first stop a planted token.
"""

from __future__ import annotations

import argparse
import json
import random
import shlex
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.timing import Job, Measure, clean_environment, compare, go_offline, peer
from shield.detect.examples import sample

RESULTS = Path(__file__).parent / "results" / "speed.json"
SHIELD = [str(Path(sys.executable).with_name("shield"))]
STDLIB = Path(sysconfig.get_path("stdlib"))
AGENT = {"CODEX_THREAD_ID": "1"}
NO_HOOK = "no hook"
KINGFISHER = "scan --no-update-check --no-validate --quiet"
# For each peer: its arguments in a commit hook, on a range, and on a folder.
PEERS = {
    "betterleaks": ("git --staged --no-banner", "git . --no-banner --log-opts={}", "fs . --no-banner"),
    "gitleaks": (
        "git --pre-commit --staged --no-banner",
        "git . --no-banner --log-opts={}",
        "dir . --no-banner",
    ),
    "kingfisher": (f"{KINGFISHER} . --staged", None, f"{KINGFISHER} . --git-history none"),
    "detect-secrets-hook": ("--no-verify $(git diff --cached --name-only)", None, None),
}
FOUND_OR_NOT = (0, 1, 200)

Table = dict[str, Measure]


class Bench:
    def __init__(self, scratch: Path, options: argparse.Namespace) -> None:
        self.scratch = scratch
        self.options = options
        self.env = clean_environment(scratch)
        self.token = sample("github-pat", random.Random(0))

    def run(self, cwd: Path, *argv: str | Path, check: bool = True) -> subprocess.CompletedProcess[str]:
        return subprocess.run(argv, cwd=cwd, env=self.env, check=check, capture_output=True, text=True)

    def git(self, cwd: Path, *args: str | Path) -> str:
        return self.run(cwd, "git", "-c", "core.hooksPath=/dev/null", *args).stdout.strip()

    def clone(self, source: Path, *options: str) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        self.git(
            self.scratch,
            "clone",
            "-q",
            "-c",
            "gc.auto=0",
            "-c",
            "maintenance.auto=false",
            *options,
            source,
            folder,
        )
        return folder

    def hooks_folder(self, event: str, command: str) -> str:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        (folder / event).write_text(f"#!/bin/sh\n{command}\n")
        (folder / event).chmod(0o755)
        return str(folder)

    def commit(
        self, repo: Path, files: dict[str, bytes], runs: int, names: tuple[str, ...] = tuple(PEERS)
    ) -> Table:
        """What each hook adds to a commit of the files."""
        self.run(repo, *SHIELD, "install")
        base = self.git(repo, "rev-parse", "HEAD")
        folders = {NO_HOOK: "/dev/null", "shield": ".git/hooks", "shield, agent": ".git/hooks"}
        for name in names:
            if command := peer(name):
                folders[name] = self.hooks_folder(
                    "pre-commit", f"exec {shlex.join(command)} {PEERS[name][0]}"
                )
        commits = {
            label: ["git", "-c", f"core.hooksPath={path}", "commit", "-qm", "x"]
            for label, path in folders.items()
        }
        (repo / "planted.py").write_text(f'token = "{self.token}"\n')
        self.git(repo, "add", "planted.py")
        for label, argv in commits.items():
            if label != NO_HOOK and self.run(repo, *argv, check=False).returncode == 0:
                raise SystemExit(f"{label} let a planted token through")
        self.git(repo, "rm", "-qf", "planted.py")
        for name, content in files.items():
            (repo / name).parent.mkdir(parents=True, exist_ok=True)
            (repo / name).write_bytes(content)
        self.git(repo, "add", "-Af")

        def undo() -> None:
            self.git(repo, "reset", "-q", "--soft", base)

        jobs = {
            label: self.hook_job(label, argv, repo, undo, len(files) == 1) for label, argv in commits.items()
        }
        return less_git(compare(jobs, runs))

    def hook_job(self, label: str, argv: list[str], repo: Path, undo: Callable[[], None], clean: bool) -> Job:
        """Shield must pass a clean change. A peer that blocks it has still done its work."""
        expect = (0,) if label == NO_HOOK or (clean and label.startswith("shield")) else (0, 1)
        return Job(argv, repo, None, self.env | (AGENT if "agent" in label else {}), expect, undo)

    def push(self, count: int, server: bool) -> Table:
        """What each hook adds to a push of the project's newest commits."""
        repo, remote = self.clone(self.options.project), self.clone(self.options.project, "--bare")
        candidates = self.git(repo, "rev-list", "--first-parent", "HEAD").split()
        base = next(
            c for c in candidates if int(self.git(repo, "rev-list", "--count", f"{c}..HEAD")) >= count
        )
        for where in (repo, remote):
            refs = self.git(
                where,
                "for-each-ref",
                "--format=%(refname)",
                "refs/tags",
                "refs/remotes" if where is repo else "refs/heads",
            )
            for ref in refs.split():
                self.git(where, "update-ref", "--no-deref", "-d", ref)
        self.git(repo, "remote", "set-url", "origin", remote)
        self.run(remote if server else repo, *SHIELD, "install", *["--server"] * server)
        own = str(remote / "hooks" if server else repo / ".git/hooks")
        folders = {NO_HOOK: "/dev/null", "shield": own} | ({} if server else {"shield, agent": own})
        for name, (_, on_range, _) in PEERS.items():
            if on_range and (command := peer(name)):
                read = "read old new ref" if server else "read ref new remote_ref old"
                # A blocked push would send nothing, and so look fast.
                line = f"{read}; exec {shlex.join(command)} {on_range.format('$old..$new')} --exit-code=0"
                folders[name] = self.hooks_folder("pre-receive" if server else "pre-push", line)

        def undo() -> None:
            self.git(remote, "update-ref", "refs/heads/bench", base)
            self.git(repo, "update-ref", "refs/remotes/origin/bench", base)

        def argv(path: str) -> list[str]:
            hooks = f"core.hooksPath={path}"
            where = (
                ["push", f"--receive-pack=git -c {hooks} receive-pack"] if server else ["-c", hooks, "push"]
            )
            return ["git", *where, "-q", "origin", "HEAD:refs/heads/bench"]

        undo()
        self.git(repo, "commit", "--allow-empty", "-qm", f"planted {self.token}")
        if self.run(repo, *argv(own), check=False).returncode == 0:
            raise SystemExit("shield let a planted token through")
        self.git(repo, "reset", "-q", "--hard", "HEAD~")
        jobs = {label: self.hook_job(label, argv(path), repo, undo, True) for label, path in folders.items()}
        return less_git(compare(jobs, self.options.runs))

    def scan(self, folder: Path, history: bool) -> Table:
        jobs = {
            "shield": Job(
                [*SHIELD, "scan", *(["--range", "HEAD"] if history else ["."])],
                folder,
                None,
                self.env,
                (0, 1),
            )
        }
        for name, (_, on_range, on_folder) in PEERS.items():
            words = on_range.format("HEAD") if history and on_range else on_folder
            if history and name == "kingfisher":
                words = f"{KINGFISHER} ."
            if words and (command := peer(name)):
                jobs[name] = Job([*command, *words.split()], folder, None, self.env, FOUND_OR_NOT)
        return compare(jobs, 5)

    def wide_repository(self) -> Table:
        """The small commit again among 100,000 files, with git's own diff beside it."""
        repo = self.clone(self.options.project)
        for number in range(100_000):
            file = repo / f"wide/{number % 50}/{number // 50 % 40}/{number}.txt"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(f"{number % 100}\n")
        self.git(repo, "add", "-A")
        self.git(repo, "commit", "-qm", "wide")
        table = self.commit(repo, ordinary_change(), self.options.runs, ("betterleaks",))
        self.git(repo, "reset", "-q", "--soft", "HEAD~")
        return table | compare(
            {"git diff --cached": Job(["git", "diff", "--cached"], repo, None, self.env)}, 15
        )

    def scenarios(self) -> Iterator[tuple[str, Callable[[], Table]]]:
        project, runs = self.options.project, self.options.runs
        yield "commit, 50 lines", lambda: self.commit(self.clone(project), ordinary_change(), runs)
        yield (
            "commit, 50 lines about passwords",
            lambda: self.commit(self.clone(project), password_change(), runs),
        )
        yield "commit, standard library", self.large_commit
        yield "commit, 50 lines among 100,000 files", self.wide_repository
        for count in (1, 500):
            yield f"push of {count}", lambda count=count: self.push(count, server=False)
            yield f"pre-receive of {count}", lambda count=count: self.push(count, server=True)
        for clone in self.options.histories:
            yield (
                f"history of {clone.name}",
                lambda clone=clone: self.scan(
                    self.clone(clone, "--no-local", "--single-branch", "--no-tags"), True
                ),
            )
        if self.options.folder:
            yield "folder", lambda: self.scan(self.options.folder, history=False)

    def large_commit(self) -> Table:
        sources = (path for path in STDLIB.rglob("*.py") if "site-packages" not in path.parts)
        files = {f"lib/{path.relative_to(STDLIB)}": path.read_bytes() for path in sorted(sources)}
        lines = sum(content.count(b"\n") for content in files.values())
        print(f"({lines:,} lines)")
        return self.commit(
            self.clone(self.options.project), files, 3, ("betterleaks", "gitleaks", "kingfisher")
        )


def stdlib_lines(module: str, marker: bytes) -> bytes:
    text = (STDLIB / module).read_bytes()
    return b"".join(text[text.index(marker) :].splitlines(keepends=True)[:50])


def ordinary_change() -> dict[str, bytes]:
    return {"added.py": stdlib_lines("shutil.py", b"def copyfile(")}


def password_change() -> dict[str, bytes]:
    return {"added.py": stdlib_lines("netrc.py", b"            login = account = password")}


def less_git(table: Table) -> Table:
    base = table.pop(NO_HOOK).seconds
    return {label: Measure(measure.seconds - base, measure.peak_mb) for label, measure in table.items()}


def main() -> None:
    go_offline()
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--project", type=Path, required=True, help="a real project with 500 commits or more")
    parser.add_argument("--histories", type=Path, nargs="*", default=[])
    parser.add_argument("--folder", type=Path)
    parser.add_argument("--only", nargs="*", default=[""], help="scenarios whose name holds one of these")
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--save", action="store_true", help=f"update {RESULTS.name}")
    options = parser.parse_args()
    results = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), options)
        for name, measure in bench.scenarios():
            if any(word in name for word in options.only):
                table = measure()
                print(name)
                for label, one in table.items():
                    ratio = (
                        f"{one.seconds / table['betterleaks'].seconds:6.2f}" if "betterleaks" in table else ""
                    )
                    print(f"  {label:20}{one.seconds * 1000:9.1f} ms{one.peak_mb:7.0f} MB{ratio}", flush=True)
                results[name] = {
                    label: {"ms": round(m.seconds * 1000, 1), "mb": round(m.peak_mb)}
                    for label, m in table.items()
                }
    if options.save:
        RESULTS.parent.mkdir(exist_ok=True)
        RESULTS.write_text(json.dumps(results, indent=1) + "\n")


if __name__ == "__main__":
    main()
