"""The scripts of the GitHub Action and of the GitLab job in docs/ci.md, run on real clones."""

import json
import re
from pathlib import Path

import pytest
import yaml

from tests.support import run

ROOT = Path(__file__).parent.parent
STEPS = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
GITLAB_JOB = yaml.safe_load(re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.S)[1])
NONE, GONE = "0" * 40, "1" * 40


@pytest.fixture
def history(repo, make_token):
    """main holds an old secret. The branch adds another, removes it, and ends in a clean commit."""
    ids = {"old": repo.commit({"old.txt": make_token()}), "main": repo.commit({"a.txt": "a"})}
    repo.git("switch", "-qc", "topic")
    ids["leak"] = repo.commit({"##[error]new.txt": make_token()})
    ids["tip"] = repo.commit({"##[error]new.txt": "gone"})
    return ids


def action(clone, event="push", ref="refs/heads/topic", **values):
    env = dict.fromkeys(STEPS[-1]["env"], "") | {"GITHUB_EVENT_NAME": event, "GITHUB_REF": ref}
    env |= {"SHIELD": "shield", "EXCEPTIONS": "pushed", "DEFAULT_BRANCH": "main"} | values
    done = run(["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS[-1]["run"]], clone.path, env)
    assert done.stderr == ""
    obeyed = re.sub(r"::stop-commands::(\w+)\n.*::\1::\n", "", done.stdout, flags=re.S)
    assert all(line.startswith("::") for line in obeyed.splitlines() if "##[" in line)
    return done.returncode, sorted(re.findall(r"^::error file=.*?(\w+)\.txt", obeyed, re.M))


def test_no_expression_is_pasted_into_a_script():
    assert not any("${{" in step.get("run", "") for step in STEPS)


def test_action_ranges(repo, history):
    clone, tip = repo.clone("ci"), history["tip"]
    assert action(clone, "pull_request", BASE=history["main"], TIP=tip, SARIF="out.sarif") == (1, ["new"])
    assert len(json.loads((clone.path / "out.sarif").read_text())["runs"][0]["results"]) == 1
    assert action(clone, BEFORE=history["leak"], AFTER=tip) == (0, [])
    assert action(clone, BEFORE=history["leak"], AFTER=tip, EXCEPTIONS="protected") == (1, ["new"])
    assert action(clone, BEFORE=NONE, AFTER=tip) == (1, ["new"])
    assert action(clone, BEFORE=GONE, AFTER=tip) == (1, ["new"])
    assert action(clone, ref="refs/heads/main", BEFORE=GONE, AFTER=history["main"]) == (1, ["old"])
    assert action(clone, BEFORE=tip, AFTER=NONE) == (0, [])
    assert action(clone, "schedule") == (1, ["new", "old"])


def test_action_fails_on_what_it_cannot_check(repo, history):
    clone = repo.clone("ci", "--depth=1")
    assert action(clone, "pull_request", BASE=history["main"], TIP=history["tip"])[0] == 2
    assert action(clone, BEFORE=history["leak"], AFTER=history["tip"])[0] == 2
    assert action(clone, RANGE="$(touch ran)")[0] == 2
    assert not (clone.path / "ran").exists()


def test_gitlab_ranges(repo, history):
    clone = repo.clone("ci", "--single-branch")

    def job(**values):
        env = {"CI_DEFAULT_BRANCH": "main", "CI_COMMIT_BRANCH": "topic", "CI_COMMIT_SHA": history["tip"]}
        done = run(["sh", "-ec", GITLAB_JOB["shield"]["script"][0]], clone.path, env | values)
        report = json.loads((clone.path / "gl-secret-detection-report.json").read_text())
        return done.returncode, [item["location"]["commit"]["sha"] for item in report["vulnerabilities"]]

    assert job(CI_MERGE_REQUEST_DIFF_BASE_SHA=history["main"]) == (1, [history["leak"]])
    assert job(CI_COMMIT_BEFORE_SHA=history["leak"]) == (0, [])
    assert job(CI_COMMIT_BEFORE_SHA=NONE) == (1, [history["leak"]])
    on_main = {"CI_COMMIT_BRANCH": "main", "CI_COMMIT_SHA": history["main"]}
    assert job(CI_COMMIT_BEFORE_SHA=GONE, **on_main) == (1, [history["old"]])
