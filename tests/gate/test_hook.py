import json
import subprocess

import pytest

from shield import audit
from shield.gate import hook
from shield.install import launcher
from tests.gate.runtimes import NAMES, Answer, gate, payload, shell
from tests.support import run, write_user_policy

every_runtime = pytest.mark.parametrize("runtime", NAMES)

DENIAL_KEYS = {
    "cursor": {"permission", "user_message", "agent_message"},
    "gemini": {"decision", "reason"},
    "copilot": {"permissionDecision", "permissionDecisionReason"},
}


@every_runtime
def test_a_denial_takes_the_runtimes_own_form(repo, token, runtime):
    repo.write(".env", f"KEY={token}\n")
    answer = gate(runtime, shell(runtime, repo.path, "cat .env"))
    assert (answer.code, answer.action) == (0, "deny")
    assert set(answer.json) == DENIAL_KEYS.get(runtime, {"hookSpecificOutput"})
    assert ".env" in answer.reason and token not in answer.stdout + answer.stderr


@every_runtime
def test_no_objection_skips_no_prompt(repo, runtime):
    answer = gate(runtime, shell(runtime, repo.path, "ls -la"))
    assert (answer.code, answer.stderr) == (0, "")
    assert answer.json == ({"permission": "allow"} if runtime == "cursor" else None)


@pytest.mark.parametrize(("runtime", "expected"), [("claude", "allow"), ("codex", None), ("gemini", None)])
def test_a_users_mode_vouches_only_where_the_runtime_takes_it(repo, runtime, expected):
    write_user_policy('[gate]\nmode = "auto_approval"')
    assert gate(runtime, shell(runtime, repo.path, "ls")).action == expected


@every_runtime
def test_a_question_is_a_denial_where_the_runtime_cannot_ask(repo, runtime):
    write_user_policy('[gate]\nmode = "request_approval"')
    answer = gate(runtime, shell(runtime, repo.path, "touch a"))
    assert answer.action == ("ask" if runtime in ("claude", "droid", "copilot") else "deny")
    assert "shield approve " in answer.reason


def test_cursor_asks_in_its_shell_event(repo):
    write_user_policy('[gate]\nmode = "request_approval"')
    sent = {"hook_event_name": "beforeShellExecution", "command": "touch a", "cwd": str(repo.path)}
    assert gate("cursor", sent).action == "ask"


def test_claudes_hook_answers_cursor_and_copilot_in_their_terms(repo):
    bypass = "git commit --no-verify -m x"
    from_cursor = b"\xef\xbb\xbf" + json.dumps(shell("cursor", repo.path, "ls")).encode()
    assert gate("claude", from_cursor).json == {"permission": "allow"}
    assert gate("claude", shell("cursor", repo.path, bypass)).json["permission"] == "deny"
    translated = {
        "hook_event_name": "PreToolUse",
        "timestamp": "now",
        "cwd": str(repo.path),
        "tool_name": "Bash",
    }
    assert (
        gate("claude", translated | {"tool_input": {"command": bypass}}).json["permissionDecision"] == "deny"
    )


def test_a_folder_that_the_model_picks_does_not_move_the_workspace(repo, home):
    repo.write(".shield.toml", '[gate]\ndeny = ["Bash(whoami)"]')
    assert gate("codex", shell("codex", home, "whoami"), "--workspace", ".", cwd=repo.path).action == "deny"


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        pytest.param(b"", "empty", id="empty"),
        pytest.param(b'{"tool_name": "Ba', "not JSON", id="cut"),
        pytest.param(b"\xff\xfe{\0", "not JSON", id="binary"),
        pytest.param(b"[]", "not a JSON object", id="array"),
        pytest.param(b"{}", "names no tool", id="no tool"),
        pytest.param(b'{"tool_name": "Bash", "tool_input": {"command": {}}}', "not text", id="wrong type"),
        pytest.param(b'{"a":' * 100_000, "nested too deeply", id="deep"),
        pytest.param(None, "larger than 32 MB", id="huge"),
    ],
)
def test_bad_input_is_denied_with_its_cause(sent, cause):
    answer = gate("claude", b" " * (hook.MAX_INPUT_BYTES + 1) if sent is None else sent)
    assert (answer.code, answer.action) == (2, "deny")
    assert cause in answer.reason and cause in answer.stderr
    assert [entry["cause"] for entry in audit.read(print)] == ["error"]


@every_runtime
def test_every_runtime_fails_closed(repo, runtime):
    answer = gate(runtime, b"not json")
    assert (answer.code, answer.action, bool(answer.stderr)) == (2, "deny", True)
    repo.write(".shield.toml", "[gate]\nmoed = 1")
    answer = gate(runtime, shell(runtime, repo.path, "ls"))
    assert answer.action == "deny" and "moed" in answer.reason


def test_input_that_never_ends_is_denied():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(launcher.command("gate", "gemini", "--deadline=0.2"), **pipes) as process:
        code = process.wait(30)
        answer = Answer(subprocess.CompletedProcess([], code, process.stdout.read(), process.stderr.read()))
    assert answer.action == "deny" and "did not end" in answer.reason


def test_a_git_that_hangs_is_denied_at_the_deadline(repo, tmp_path):
    (tmp_path / "git").write_text("#!/bin/sh\nexec /bin/sleep 100\n")
    (tmp_path / "git").chmod(0o755)
    sent = shell("codex", repo.path, "git commit -m x")
    answer = gate("codex", sent, "--deadline", "1", env={"PATH": str(tmp_path)})
    assert answer.action == "deny" and "deadline" in answer.reason


def test_an_unwritable_state_folder_changes_no_verdict(repo, home):
    (home / ".local").write_text("")
    clean, bypass = (gate("claude", shell("claude", repo.path, it)) for it in ("ls", "git commit -n -m x"))
    assert (clean.code, clean.action, bypass.code, bypass.action) == (0, None, 0, "deny")
    assert "audit log" in clean.stderr


def test_other_events_get_no_verdict():
    answer = gate("claude", {"hook_event_name": "SessionEnd", "reason": "exit"})
    assert (answer.code, answer.stdout) == (0, "")


def test_claudes_output_is_redacted_in_its_own_shape(repo, token):
    output = {"stdout": f"key {token}\n", "stderr": "", "interrupted": False}
    answer = gate("claude", shell("claude", repo.path, "./tool", output=output))
    redacted = answer.json["hookSpecificOutput"]["updatedToolOutput"]
    assert redacted == output | {"stdout": "key [REDACTED:github-pat]\n"}


@pytest.mark.parametrize("runtime", ["codex", "gemini", "copilot", "cursor"])
def test_output_is_replaced_only_if_it_holds_a_secret(repo, token, runtime):
    def after(text):
        output = {"llmContent": text} if runtime == "gemini" else text
        return gate(runtime, payload(runtime, repo.path, "MCP:get", {}, output=output))

    answer = after(f"before {token} after")
    assert answer.code == 0 and "before [REDACTED:github-pat] after" in answer.stdout
    assert not after("nothing to hide").json


def test_output_that_cannot_be_checked_is_withheld(repo, token):
    repo.write(".shield.toml", "broken")
    output = {"type": "text", "file": {"content": token, "numLines": 1}}
    answer = gate("claude", payload("claude", repo.path, "Read", {"file_path": "a"}, output=output))
    withheld = answer.json["hookSpecificOutput"]["updatedToolOutput"]
    assert (answer.code, withheld["type"], withheld["file"]["numLines"]) == (0, "text", 1)
    assert "withheld" in withheld["file"]["content"] and token not in answer.stdout + answer.stderr


def test_the_command_line_is_the_same_gate(repo):
    done = repo.shield("gate", "gemini", input=json.dumps(shell("gemini", repo.path, "git commit -n -m x")))
    assert json.loads(done.stdout)["decision"] == "deny"
    assert [repo.shield("gate", *args).returncode for args in ([], ["nobody"], ["codex", "--x"])] == [2, 2, 2]


@pytest.mark.parametrize("command", ["git status", "cat *.md | sed -n '/error/p'", "grep -rn 'def main' ."])
def test_an_ordinary_call_imports_nothing_slow(repo, command):
    repo.commit({"README.md": "hello\n", ".env": "NAME=abcd\n"})
    rules = '["Bash(git push --force*)", "Read(x/**)"]'
    repo.write(".shield.toml", f'[gate]\ndeny = {rules}\n[redact]\nenv_files = [".env"]')
    sent = shell("claude", repo.path, command)
    gate("claude", sent)  # fills the caches
    python, *arguments = launcher.command("gate", "claude")
    done = run([python, "-X", "importtime", *arguments], input=json.dumps(sent))
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "shield.gate.core" in imported
    assert not imported & {"re", "enum", "json", "typing", "tomllib", "hashlib", "shield.detect.engine"}


def test_copilot_may_list_a_folder_that_holds_a_sensitive_file(repo, token):
    repo.write("id_rsa", token)
    paths = (repo.path, repo.path / "id_rsa")
    sent = [payload("copilot", repo.path, "view", {"path": str(path)}) for path in paths]
    assert [gate("copilot", each).action for each in sent] == [None, "deny"]
