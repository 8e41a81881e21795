"""Time tool calls through the installed hook, against a bare start of Python.

usage: python -m benchmarks.gate [--runs N]

Each hook is run as its runtime runs it: the command in the settings file, through `sh -c`. Every reply is
checked once before timing. Exits 1 if an ordinary shell call takes more than LIMIT times the bare start.
"""

from __future__ import annotations

import argparse
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import Job, clean_environment, compare
from shield.detect.examples import sample

LIMIT = 4
BARE = "python -I -c pass"
ORDINARY = (
    "ls -la",
    "git status",
    "npm test",
    "cat src/app.py",
    "cd src && python -m pytest -q 2>&1 | tail -20",
    'grep -rn "def main" src',
)
POLICY = '[gate]\ndeny = ["Bash(git push --force*)", "Read(**/credentials*)"]\n'


def prepare(scratch: Path, env: dict[str, str]) -> tuple[Path, str]:
    """A small gated project with a policy, and its hook's command."""
    root = scratch / "project"
    (root / "src").mkdir(parents=True)
    (root / "src/app.py").write_text("def main():\n    return 0\n")
    (root / ".env").write_text(f"GITHUB_TOKEN={sample('github-pat', random.Random(0))}\n")
    (root / ".gitignore").write_text(".env\n")
    (root / ".shield.toml").write_text(POLICY)
    for argv in (["git", "init"], [sys.executable, "-P", "-m", "shield", "install", "--agent", "claude"]):
        subprocess.run(argv, cwd=root, env=env, check=True, capture_output=True)
    settings = json.loads((root / ".claude/settings.json").read_text())
    return root, settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]


def payloads(root: Path) -> dict[str, dict[str, object]]:
    def event(tool: str, **given: str) -> dict[str, object]:
        return {"hook_event_name": "PreToolUse", "cwd": str(root), "tool_name": tool, "tool_input": given}

    app = str(root / "src/app.py")
    output = {"hook_event_name": "PostToolUse", "tool_response": {"stdout": Path(__file__).read_text()}}
    return {command: event("Bash", command=command) for command in ORDINARY} | {
        "Read a source file": event("Read", file_path=app),
        "Edit a source file": event("Edit", file_path=app, old_string="0", new_string="1"),
        "clean commit": event("Bash", command="git add src && git commit -m change"),
        "denied: cat .env": event("Bash", command="cat .env"),
        "after a call: its output": event("Bash", command="make") | output,
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as folder:
        env = clean_environment(Path(folder))
        root, command = prepare(Path(folder), env)
        jobs = {BARE: Job([sys.executable, "-I", "-c", "pass"], root, env=env)}
        for label, payload in payloads(root).items():
            argv, sent = ["sh", "-c", command], json.dumps(payload | {"session_id": label}).encode()
            reply = subprocess.run(argv, cwd=root, env=env, input=sent, capture_output=True, check=True)
            if (b'"deny"' in reply.stdout) != label.startswith("denied"):
                raise SystemExit(f"{label}: wrong reply {reply.stdout!r}")
            jobs[label] = Job(argv, root, sent, env)
        measures = compare(jobs, runs)
    ratios = {label: measure.seconds / measures[BARE].seconds for label, measure in measures.items()}
    for label, measure in measures.items():
        print(f"{label:48} {measure.seconds * 1000:6.1f} ms {ratios[label]:5.2f}x {measure.peak_mb:5.0f} MB")
    return int(max(ratios[command] for command in ORDINARY) > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
