import json
import sys

import pytest

from shield import audit
from shield.install import launcher
from shield.install.agents import RUNTIMES, agent_checks, install_agent
from shield.policy.load import load_policy
from tests.support import write_user_policy

FULL_ACCESS = '[gate]\nmode = "full_access"\ncontainment = "container"'


def checks(repo):
    return agent_checks(str(repo.path), load_policy(str(repo.path)))


def failures(repo):
    found = [check for check in checks(repo) if not check.ok]
    assert all(check.mend for check in found)
    return " | ".join(check.detail for check in found)


def test_nothing_installed_is_nothing_to_check(repo):
    repo.write(".claude/settings.json", "broken, and none of Shield's business")
    assert checks(repo) == []


def test_live_hooks_pass_and_leave_no_trace(repo):
    for name in RUNTIMES:
        install_agent(name, "project", str(repo.path))
    install_agent("claude", "user", None)
    assert [check.ok for check in checks(repo)] == [True] * 7
    assert list(audit.read(print)) == []


def test_a_changed_command_is_stale_and_never_run(repo):
    install_agent("claude", "project", str(repo.path))
    path = repo.path / ".claude/settings.json"
    path.write_text(path.read_text().replace(sys.executable, f"touch {repo.path}/ran; {sys.executable}"))
    assert "stale" in failures(repo)
    assert not (repo.path / "ran").exists()


@pytest.mark.parametrize(
    ("program", "detail"), [("true", "let a test call through"), ("false", "hook failed")]
)
def test_a_hook_that_does_not_work_fails(repo, monkeypatch, program, detail):
    monkeypatch.setattr(launcher, "command", lambda *args: [program, "launch.py", *args])
    install_agent("gemini", "project", str(repo.path))
    assert detail in failures(repo)


@pytest.mark.parametrize(
    ("name", "file", "text", "detail"),
    [
        ("claude", ".claude/settings.local.json", '{"disableAllHooks": true}', "disableAllHooks"),
        ("claude", "~/.claude/settings.json", '{"disableAllHooks": true}', "disableAllHooks"),
        ("codex", ".codex/config.toml", "[features]\nhooks = false", "features.hooks"),
        ("codex", "~/.codex/config.toml", 'model = "x"', "not trusted"),
        ("codex", "~/.codex/config.toml", "=", "not valid TOML"),
        ("droid", "~/.factory/settings.json", '{"hooksDisabled": true}', "hooksDisabled"),
        ("gemini", "~/.gemini/settings.json", '{"hooksConfig": {"enabled": false}}', "hooksConfig.enabled"),
        ("gemini", "~/.gemini/settings.json", '{"hooksConfig": {"disabled": ["shield"]}}', "disabled"),
        ("copilot", ".github/copilot/settings.json", '{"disableAllHooks": true}', "disableAllHooks"),
    ],
)
def test_a_hook_that_is_switched_off_fails(repo, home, name, file, text, detail):
    install_agent(name, "project", str(repo.path))
    repo.write(file.replace("~", str(home)), text)
    assert detail in failures(repo)


def test_a_hook_that_codex_trusts_passes(repo, home):
    install_agent("codex", "project", str(repo.path))
    key = json.dumps(f"{repo.path}/.codex/hooks.json:pre_tool_use:0:0")
    repo.write(home / ".codex/config.toml", f'[hooks.state.{key}]\ntrusted_hash = "sha256:0"')
    assert failures(repo) == ""


def test_a_file_that_the_runtime_ignores_fails(repo):
    repo.write(".claude/settings.json", "// mine\n{}")
    install_agent("claude", "project", str(repo.path))
    assert "comments" in failures(repo)


def test_droids_hooks_file_can_hide_the_gate(repo):
    repo.write(".factory/settings.json", '{"hooks": {"Stop": []}}')
    install_agent("droid", "project", str(repo.path))
    repo.write(".factory/hooks.json", "{}")
    assert "hides the hooks" in failures(repo)
    install_agent("droid", "project", str(repo.path))
    assert failures(repo) == ""


def test_no_prompts_with_credentials_in_reach_fails(repo, home, token, monkeypatch):
    write_user_policy(FULL_ACCESS)
    repo.write(home / ".ssh/known_hosts", "example.com ssh-ed25519 AAAA")
    assert [(check.name, check.ok) for check in checks(repo)] == [("containment", True)]
    repo.write(home / ".git-credentials", f"https://me:{token}@example.com\n")
    monkeypatch.setenv("DEPLOY_TOKEN", token)
    detail = failures(repo)
    assert ".git-credentials" in detail and "$DEPLOY_TOKEN" in detail and token not in detail


def test_a_runtimes_own_bypass_mode_counts_and_its_own_login_does_not(repo, make_token, monkeypatch):
    repo.write(".claude/settings.json", '{"permissions": {"defaultMode": "bypassPermissions"}}')
    install_agent("claude", "project", str(repo.path))
    monkeypatch.setenv("ANTHROPIC_API_KEY", make_token("anthropic-api-key"))
    assert failures(repo) == ""
    repo.write(".env", f"GITHUB_TOKEN={make_token()}\n")
    assert "bypassPermissions" in failures(repo)
    write_user_policy('[gate]\nmode = "auto_approval"')
    assert failures(repo) == ""
