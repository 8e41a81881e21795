"""People override; agents do not."""

import json
import shutil

import pytest

from shield.actor import agent_name
from tests.support import AGENT, run, write_user_policy


def events(repo):
    return [json.loads(line) for line in repo.shield("log", "--format", "jsonl").stdout.splitlines()]


def test_person_overrides_and_is_told_how_to_make_it_last(guarded, token):
    assert "--no-verify" in guarded.try_commit({"a.txt": token}).stderr
    done = guarded.try_commit(None, "--no-verify")
    fingerprint = guarded.findings("--range", "HEAD")[0]["fingerprint"]
    assert done.returncode == 0 and f"shield allow {fingerprint}" in done.stderr
    assert [event["event"] for event in events(guarded)] == ["block", "override"]
    assert token[8:] not in json.dumps(events(guarded))


def test_agent_cannot_override(guarded, token):
    done = guarded.try_commit({"a.txt": token}, "--no-verify", env=AGENT)
    assert done.returncode != 0 and "no-verify" not in done.stderr and "shield allow" not in done.stderr


def test_an_earlier_clean_commit_does_not_vouch_for_the_next(guarded, token):
    assert guarded.try_commit({"a.txt": "fine"}, env=AGENT).returncode == 0
    assert guarded.try_commit(env=AGENT).returncode != 0  # nothing to commit, after pre-commit has passed
    assert guarded.try_commit({"a.txt": token}, "--no-verify", env=AGENT).returncode != 0


def test_droid_is_known_by_its_process(guarded, token, tmp_path):
    guarded.stage({"a.txt": token})
    droid = shutil.copy("/bin/sh", tmp_path / "droid")
    done = run([droid, "-c", "git commit --no-verify -m x; exit $?"], guarded.path)
    assert done.returncode != 0 and "commit blocked" in done.stderr


@pytest.mark.parametrize("variable", ["CLAUDECODE", "CURSOR_TRACE_ID", "GEMINI_CLI_IDE_PID", "COPILOT_MODEL"])
def test_variables_that_people_have_too_mark_no_agent(variable, monkeypatch):
    monkeypatch.setattr("shield.actor._ancestor_programs", lambda: iter(["bash", "code"]))
    assert agent_name({variable: "1", "AGENT": "build-7"}) is None
    assert agent_name({variable: "1", "GEMINI_CLI": "1"}) == "gemini"


@pytest.mark.parametrize("form", [[], ["-a"], ["README"]])
def test_clean_commit_is_scanned_once(guarded, tmp_path, form):
    trace = tmp_path / "trace"
    guarded.stage({"README": "more\n"})
    assert guarded.try_commit(None, *form, env=AGENT | {"GIT_TRACE": str(trace)}).returncode == 0
    assert trace.read_text().count("git diff-index") == 1
    assert not list((guarded.path / ".git").glob("shield-clean*"))


def test_enforce_agents_only_warns_a_person(guarded, token):
    write_user_policy('[scan]\nenforce = "agents"\n')
    assert guarded.try_commit({"a.txt": token}, env=AGENT).returncode != 0
    done = guarded.try_commit()
    assert done.returncode == 0 and done.stderr.count("a.txt:1") == 1
    assert guarded.try_push(env=AGENT).returncode != 0


def test_warning_to_a_person_does_not_vouch_for_an_agent(guarded, token):
    write_user_policy('[scan]\nenforce = "agents"\n')
    guarded.stage({"a.txt": token})
    assert run([".git/hooks/pre-commit"], guarded.path, {"GIT_INDEX_FILE": ".git/index"}).returncode == 0
    hook = [".git/hooks/prepare-commit-msg"]
    assert run(hook, guarded.path, AGENT | {"GIT_INDEX_FILE": ".git/index"}).returncode == 1
    assert guarded.try_commit(None, "--no-verify", env=AGENT).returncode != 0


def test_policy_can_switch_manual_override_off(guarded, token):
    write_user_policy("[exceptions]\nmanual_override = false\n")
    done = guarded.try_commit({"a.txt": token}, "--no-verify")
    assert done.returncode != 0 and "no-verify" not in done.stderr


def test_broken_policy_blocks_but_a_person_can_still_override(guarded):
    guarded.write(".shield.toml", "[scan]\n\nenfroce = 1\n")
    done = guarded.try_commit({"a.txt": "fine"})
    assert done.returncode != 0 and ".shield.toml:3" in done.stderr
    assert guarded.try_commit(None, "--no-verify", env=AGENT).returncode != 0
    assert guarded.try_commit(None, "--no-verify").returncode == 0


def test_probe_variable_is_no_bypass(guarded):
    assert guarded.try_commit({"a.txt": "fine"}, env={"SHIELD_PROBE": "1"}).returncode != 0
