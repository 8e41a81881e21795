"""Time tool calls through the installed hook, against a bare start of Python.

usage: python -m benchmarks.gate [--runs N] [--save]

Each hook is run as its runtime runs it: the command in the settings file, through `sh -c`. Every reply is
checked once before timing. The gate remembers no verdict, so each call is judged as if first seen. Run it
with the Python of a wheel install: an editable one slows the bare start.

Exits 1 if an ordinary shell call takes more than LIMIT times the bare start.
"""

from __future__ import annotations

import argparse
import json
import random
import statistics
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
    "git diff",
    "git log --oneline -20 && git branch --show-current",
    "cd src && python -m pytest -q 2>&1 | tail -20",
    'grep -rn "def main" .',
    "rg -n 'useState|useEffect' src --glob '*.tsx' | head -40",
    "find . -name '*.py' -not -path './.git/*' | xargs wc -l",
    "sed -n '1,120p' src/app.py",
    "mkdir -p build && echo 'done, at last' > build/state.txt",
    "NODE_ENV=test npx jest src/components/LoginForm.test.tsx --runInBand",
    'for f in src/*.py; do echo "== $f"; head -3 "$f"; done',
    "rm -rf build dist",
    "curl -s http://localhost:3000/health | jq .status",
    'python3 -c "import sys; print(sys.version)"',
)
RESULTS = Path(__file__).parent / "results/gate.json"
SOURCE_FILES = 200
POLICY = '[gate]\ndeny = ["Bash(git push --force*)", "Read(**/credentials*)"]\n'


def prepare(scratch: Path, env: dict[str, str]) -> tuple[Path, str]:
    """A small gated project with a policy, and its hook's command."""
    root = scratch / "project"
    (root / "src").mkdir(parents=True)
    (root / "src/app.py").write_text("def main():\n    return 0\n")
    for number in range(SOURCE_FILES):
        (root / f"src/part{number % 10}").mkdir(exist_ok=True)
        (root / f"src/part{number % 10}/module{number}.py").write_text(f"VALUE = {number}\n")
    (root / ".env").write_text(f"GITHUB_TOKEN={sample('github-pat', random.Random(0))}\n")
    (root / ".gitignore").write_text(".env\n")
    (root / ".shield.toml").write_text(POLICY)
    for argv in (
        ["git", "init"],
        ["git", "add", "."],
        ["git", "commit", "-m", "start"],
        [sys.executable, "-P", "-m", "shield", "install", "--agent", "claude"],
    ):
        subprocess.run(argv, cwd=root, env=env, check=True, capture_output=True)
    (root / "src/app.py").write_text("def main():\n    return 0  # changed\n")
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
    parser.add_argument("--runs", type=int, default=40)
    parser.add_argument("--save", action="store_true", help=f"write {RESULTS.name}")
    options = parser.parse_args()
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
        measures = compare(jobs, options.runs)
    ratios = {label: measure.seconds / measures[BARE].seconds for label, measure in measures.items()}
    for label, measure in measures.items():
        print(f"{label:70} {measure.seconds * 1000:6.1f} ms {ratios[label]:5.2f}x {measure.peak_mb:5.0f} MB")
    ordinary = [ratios[command] for command in ORDINARY]
    summary = {"median": round(statistics.median(ordinary), 2), "worst": round(max(ordinary), 2)}
    print(f"ordinary shell calls, times the bare start: {summary}")
    if options.save:
        calls = {
            label: {
                "seconds": round(measure.seconds, 4),
                "ratio": round(ratios[label], 2),
                "peak_mb": round(measure.peak_mb),
            }
            for label, measure in measures.items()
        }
        RESULTS.write_text(
            json.dumps({"runs": options.runs, "ordinary": summary, "calls": calls}, indent=1) + "\n"
        )
    return int(max(ordinary) > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
