import getpass
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from shield import audit, places
from shield.errors import ShieldError
from shield.gate.call import ALLOW, ASK, DENY, HIGH, LOW, NONE, SAFE, Decision, FileChange, ToolCall
from shield.gate.memory import requests, settle, store
from shield.policy.load import load_policy
from tests.gate.runtimes import gate, payload, shell
from tests.support import AGENT, write_user_policy

QUESTION = Decision(ASK, "Risky.", "mode", HIGH)
LEAK = Decision(DENY, "A secret.", "secret-commit", LOW)
FIXED = Decision(ALLOW, risk=LOW, cleared=["secret-commit"])
WRITE = Decision(ALLOW, risk=LOW)


def put(decision, command="make", tool="Bash", **details):
    call = ToolCall(tool, **{"cwd": "/repo", "session": "run-1", "command": command} | details)
    return settle(call, decision, load_policy(None))


def request_in(answer):
    return re.search(r"shield approve (\w+)", answer.reason)[1]


def logged(event):
    return [entry for entry in audit.read(print) if entry["event"] == event]


def test_a_person_approves_from_another_process_and_an_agent_cannot(repo):
    write_user_policy('[gate]\nmode = "auto_approval"')
    sent = shell("codex", repo.path, "rm -rf build")
    request = request_in(gate("codex", sent))
    assert f"{request} " in (listing := repo.shield("approve").stdout) and "rm -rf build" in listing
    refused = repo.shield("approve", request, env=AGENT)
    assert refused.returncode == 2 and "only a person" in refused.stderr
    assert gate("codex", sent).action == "deny"
    assert "rm -rf build" in repo.shield("approve", request).stdout
    assert [gate("codex", sent).action for _ in range(2)] == [None, None]
    (approval,), last = logged("approval"), logged("decision")[-1]
    assert (approval["approved_by"], approval["call"]) == (getpass.getuser(), "rm -rf build")
    assert (last["decision"], last["approved_at"]) == ("allow", approval["approved_at"])
    assert repo.shield("approve", "--revoke", request).returncode == 0
    assert gate("codex", sent).action == "deny"


@pytest.mark.parametrize(
    "other",
    [
        {"command": "make "},
        {"cwd": "/repo/sub"},
        {"session": "run-2"},
        {"runtime": "codex"},
        {"raw": {"dangerouslyDisableSandbox": True}},
    ],
    ids=str,
)
def test_an_approval_is_for_that_exact_call(other):
    requests.approve(request_in(put(QUESTION)))
    assert put(QUESTION, raw={"description": "reworded"}).action == ALLOW
    assert put(QUESTION, **other).action == ASK


def test_an_approved_write_is_for_that_content():
    def write(content):
        return put(QUESTION, "", "Write", changes=[FileChange("a", content=content)])

    requests.approve(request_in(write("one")))
    assert (write("one").action, write("two").action) == (ALLOW, ASK)


def test_an_approval_lifts_no_denial_and_skips_no_prompt_of_the_runtime():
    requests.approve(request_in(put(QUESTION)))
    assert put(LEAK).action == DENY
    assert put(QUESTION, has_prompts=True).action == NONE


def test_an_unknown_id_is_an_error():
    with pytest.raises(ShieldError, match="nothing waits"):
        requests.approve("../../x")


@pytest.mark.parametrize(("runtime", "then"), [("claude", "allow"), ("codex", "deny")])
def test_a_call_that_ran_after_a_real_prompt_counts_as_approved(repo, runtime, then):
    write_user_policy('[gate]\nmode = "request_approval"')
    before, after = (shell(runtime, repo.path, "touch a", output=output) for output in (None, ""))
    gate(runtime, after)
    assert gate(runtime, before).action in ("ask", "deny")
    gate(runtime, after)
    assert gate(runtime, before).action == then
    assert [entry["via"] for entry in logged("approval")] == (["prompt"] if then == "allow" else [])


def test_repeated_blocks_hand_the_run_over_until_a_person_releases_it():
    blocks = [put(LEAK, f"git commit -m {n}") for n in range(3)]
    assert ["hand over" in block.reason for block in blocks] == [False, False, True]
    assert blocks[2].reason.startswith("A secret.")
    assert [put(it).action for it in (WRITE, FIXED, QUESTION)] == [DENY] * 3
    assert put(Decision(NONE, risk=SAFE)).action == NONE
    assert put(WRITE, session="run-2").action == ALLOW
    requests.approve(request_in(blocks[2]))
    assert put(WRITE).action == ALLOW and "hand over" not in put(LEAK).reason
    assert (len(logged("escalation")), logged("release")[0]["approved_by"]) == (1, getpass.getuser())


@pytest.mark.parametrize(("between", "halted"), [(FIXED, False), (WRITE, True)])
def test_only_a_real_fix_resets_the_count(between, halted):
    last = [put(decision) for decision in (LEAK, LEAK, between, LEAK)][-1]
    assert ("hand over" in last.reason) == halted


def test_causes_and_hooks_are_counted_apart():
    write_user_policy("[gate]\nrequire_human_after = 2")
    put(LEAK, origin="cursor")
    put(LEAK, origin="claude")
    put(Decision(DENY, "No.", "hook-skip"), origin="claude")
    assert put(WRITE).action == ALLOW
    assert "hand over" in put(LEAK, origin="claude").reason


def test_four_agents_at_once_lose_no_count_and_no_record(repo):
    write_user_policy("[gate]\nrequire_human_after = 12")
    sent = shell("claude", repo.path, "git commit -n -m x")
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: gate("claude", sent), range(12)))
    assert sum("hand over" in answer.reason for answer in answers) == 1
    assert len(logged("decision")) == 12


def test_state_is_bounded(monkeypatch):
    monkeypatch.setattr(store, "MAX_RUNS", 4)
    monkeypatch.setattr(store, "MAX_ENTRIES", 5)
    for number in range(10):
        put(QUESTION, session=f"other-{number}")
    requests.approve(request_in(put(QUESTION)))
    for number in range(10):
        put(QUESTION, f"make {number}")
    assert len(store.all_runs()) == 4
    assert max(len(run.entries()) for run in store.all_runs()) == 5
    assert put(QUESTION).action == ALLOW


def test_nothing_kept_holds_a_secret(repo, token):
    write_user_policy('[gate]\nmode = "request_approval"')
    configured, weak = "plain words " + "in a row", "sun" + "shine1"
    commands = [f"./deploy {token}", f"./deploy '{configured}'", f"./deploy --password {weak}"]
    commands += [f"PGPASSWORD={weak} psql postgres://me:{weak}@db.internal", f"./fetch -u me:{weak}"]
    calls = [shell("codex", repo.path, command) for command in commands]
    calls.append(payload("codex", repo.path, "Write", {"file_path": f"/{token}", "content": configured}))
    for sent in calls:
        gate("codex", sent, env={"DEPLOY_PASSWORD": configured})
    kept = "".join(path.read_text() for path in Path(places.state_dir()).rglob("*") if path.is_file())
    assert "./deploy [REDACTED" in kept
    assert [secret for secret in (token, configured, weak) if secret in kept] == []
