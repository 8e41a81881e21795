"""Real repositories and the real command, for tests."""

import json
import os
import subprocess
import sys
from pathlib import Path

AGENT = {"CODEX_THREAD_ID": "thread-1"}


def run(argv, cwd=None, env=None, input=None):
    """Run a program in the test's environment, plus `env`. Output is text unless `input` is bytes."""
    text = {} if isinstance(input, bytes) else {"encoding": "utf-8", "errors": "replace"}
    return subprocess.run(
        [str(word) for word in argv],
        cwd=cwd,
        env=os.environ | (env or {}),
        input=input or ("" if text else b""),
        capture_output=True,
        timeout=180,
        **text,
    )


def shield(*args, cwd=None, env=None, input=None):
    return run([sys.executable, "-P", "-m", "shield", *args], cwd, env, input)


def git_version():
    return tuple(map(int, run(["git", "version"]).stdout.split()[2].split(".")[:2]))


def places(findings):
    return [(finding["path"], finding["line"]) for finding in findings]


def write_user_policy(text):
    path = Path(os.environ["HOME"], ".config/shield/policy.toml")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


class Repo:
    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def create(cls, path, *options):
        done = run(["git", "init", "-q", "-b", "main", *options, path])
        assert done.returncode == 0, done.stderr
        return cls(path)

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def git(self, *args, env=None, check=True, input=None):
        done = run(["git", *args], self.path, env, input)
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    def stage(self, files):
        for name, content in files.items():
            self.write(name, content)
        self.git("add", "-f", "--", *(f":(literal){name}" for name in files))

    def commit(self, files=None, message="change"):
        """Commit with hooks off, and give the commit's id."""
        if files:
            self.stage(files)
        self.git("-c", "core.hooksPath=/dev/null", "commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD").stdout.strip()

    def install(self, *options):
        done = self.shield("install", *options)
        assert done.returncode == 0, done.stderr
        return self

    def add_remote(self, name="origin", *options):
        """A bare repository beside this one."""
        remote = Repo.create(self.path.with_name(f"{self.path.name}-{name}.git"), "--bare", *options)
        self.git("remote", "add", name, remote.path)
        return remote

    def clone(self, name, *options):
        path = self.path.with_name(name)
        self.git("clone", "-q", *options, self.path.as_uri(), path)
        return Repo(path)

    def try_push(self, *args, env=None):
        return self.git("push", *(args or ("origin", "main")), env=env, check=False)

    def write_hook(self, name, body):
        self.write(name, f"#!/bin/sh\n{body}\n").chmod(0o755)

    def try_commit(self, files=None, *options, env=None):
        """Commit as a user would, through whatever hooks there are."""
        if files:
            self.stage(files)
        return self.git("commit", "-m", "change", *options, env=env, check=False)

    def shield(self, *args, env=None, input=None):
        return shield(*args, cwd=self.path, env=env, input=input)

    def findings(self, *args, env=None):
        """What `shield scan` lists."""
        done = self.shield("scan", "--format", "jsonl", *args, env=env)
        assert done.returncode in (0, 1), done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]
