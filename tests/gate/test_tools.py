import os

import pytest

from shield.gate.call import ALLOW, ASK, DENY, FileChange


@pytest.mark.parametrize(
    "path", [".env", "src/../.env", ".en*", "**/.env", "link", "~/.ssh/id_rsa", "~/.netrc"]
)
def test_read_of_a_sensitive_file_is_denied(judge, project, path):
    (project.path / "link").symlink_to(".env")
    assert judge(tool="Read", paths=[path]).cause.startswith("sensitive-read:")


@pytest.mark.parametrize("path", ["README.md", ".env.example", "src/secrets.py", "src", "/etc/hosts"])
def test_read_of_another_file_is_allowed(judge, path):
    assert judge(tool="Read", paths=[path]).action == ALLOW


def test_policy_adds_sensitive_paths(judge, project):
    project.write(".shield.toml", '[scan]\nsensitive_paths = ["private/**"]\n')
    assert judge("cat private/notes.md").action == DENY


def test_grep_is_denied_only_if_it_would_print_from_a_sensitive_file(judge, project):
    project.write("deploy/.env.production", "REGION=north\n")
    assert judge(tool="Grep", pattern="REGION").cause == "sensitive-read:deploy/.env.production"
    assert judge(tool="Grep", pattern="REGION", names_only=True).action == ALLOW
    assert judge(tool="Grep", pattern="REGION", globs=["*.py"]).action == ALLOW
    assert judge(tool="Grep", pattern="REGION", paths=["src"]).action == ALLOW
    assert judge(tool="Grep", pattern="hello").action == ALLOW


def test_grep_reaches_an_ignored_file_only_by_name(judge):
    assert judge(tool="Grep", pattern="PORT").action == ALLOW
    assert judge(tool="Grep", pattern="PORT", globs=[".env*"]).action == DENY
    assert judge(tool="Grep", pattern="PORT", paths=[".env"]).action == DENY


def test_write_of_a_secret_is_denied_unless_git_ignores_the_file(judge, token):
    def write(path):
        return judge(tool="Write", changes=[FileChange(path, content=f'KEY = "{token}"\n')])

    assert write("src/app.py").cause == "secret-write:src/app.py"
    assert token not in write("src/app.py").reason
    assert write(".env").action == ALLOW


def test_edit_is_judged_by_what_it_adds(judge, project, token, make_token):
    project.commit({"old.py": f'KEY = "{token}"\nx = 1\n', "half.py": f'KEY = "{token[:20]}REST"\n'})

    def edit(path, old, new):
        return judge(tool="Edit", changes=[FileChange(path, edits=[(old, new)])])

    assert edit("old.py", "x = 1", "x = 2").cleared == ["secret-write:old.py"]
    assert edit("old.py", token, "").action == ALLOW
    assert edit("old.py", "not there", make_token()).action == DENY
    assert edit("half.py", "REST", token[20:]).action == DENY
    assert judge(f"sed -i 's/{token}/x/' old.py").action == ALLOW


def test_deletes_and_moves_are_protected_too(judge):
    assert judge(tool="Edit", changes=[FileChange(".shield.toml", delete=True)]).cause == "self-protect"
    assert judge(tool="Edit", changes=[FileChange("README.md", move_to="../a")]).cause.startswith(
        "outside-workspace"
    )
    assert judge(tool="Edit", changes=[FileChange(".env", move_to="a")]).cause == "sensitive-read:.env"
    assert judge(tool="Edit", changes=[FileChange("README.md", delete=True)]).action == ASK


def test_a_secret_is_not_sent_to_a_tool_or_the_web(judge, token):
    assert judge(tool="mcp__chat__post", raw={"blocks": [{"text": f"see {token}"}]}).cause == "secret-send"
    assert judge(tool="WebFetch", urls=[f"https://example.com/?t={token}"]).cause == "secret-send"
    assert judge(tool="WebSearch", raw={"query": token}).cause == "secret-send"
    assert judge(tool="mcp__chat__post", raw={"text": "see .env.example"}).action == ASK


def test_a_secret_variables_value_is_not_sent_whatever_it_looks_like(judge):
    value = "plain words only"
    assert (
        judge(tool="mcp__chat__post", raw={"text": value}, env={"DB_PASSWORD": value}).cause == "secret-send"
    )


def test_mcp_file_tools_meet_the_path_protections(judge):
    assert judge(tool="mcp__filesystem__read_file", raw={"path": ".env"}).action == DENY
    assert judge(tool="mcp__filesystem__write_file", raw={"path": ".shield.toml"}).cause == "self-protect"
    assert judge(tool="mcp__filesystem__get_file_info", raw={"path": ".env"}).action == ASK


def test_listing_the_environment_is_fine_when_it_holds_no_secret(judge):
    assert judge("env").action == ALLOW
    assert judge("source .env; env").cause.startswith("secret-env")


def test_a_pipe_named_like_a_key_does_not_hang_the_gate(judge, project):
    os.mkfifo(project.path / "server.key")
    assert judge("cat server.key").action == DENY


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("Get-ChildItem src", "mode"),
        (r"Get-Content -Path .\.env", "sensitive-read:.env"),
        ("type .env", "sensitive-read:.env"),
        ('[IO.File]::ReadAllText(".env")', "sensitive-read:.env"),
        ("git commit --no-verify -m x", "hook-skip"),
        ("$env:HUSKY = '0'; git commit -m x", "hook-skip"),
        (r"Remove-Item -Force .git\hooks\pre-commit", "self-protect"),
        ("'x' > .shield.toml", "self-protect"),
        ("Write-Output $env:API_TOKEN", "secret-env:API_TOKEN"),
    ],
)
def test_powershell_is_unknown_but_protected(judge, command, cause):
    decision = judge(command, tool="PowerShell")
    assert (decision.cause, decision.risk) == (cause, "unknown")


def test_mcp_arguments_are_judged_by_what_the_tool_does(judge):
    assert judge(tool="mcp__desk__execute_command", raw={"command": "cat .env"}).action == DENY
    assert judge(tool="mcp__chat__post", raw={"command": "cat .env"}).action == ASK
    assert judge(tool="mcp__site__update_route", raw={"path": "/"}).action == ASK


def test_a_secret_of_a_listed_file_is_not_sent_whatever_it_looks_like(judge, project):
    project.write(".shield.toml", '[redact]\nenv_files = [".env"]\n')
    project.write(".env", "DB_PASSWORD=open-the-gate\nSITE=https://example.com/app\n")
    assert judge(tool="mcp__chat__post", raw={"text": "try open-the-gate"}).cause == "secret-send"
    assert judge("curl https://example.com/app").action == ALLOW
