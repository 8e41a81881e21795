"""Real agent clients, gated by an install, in a scratch HOME and a network that has only loopback."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from shield import audit
from shield.install.agents import install_agent
from shield.install.agents.layout import LAYOUTS
from tests.clients import model
from tests.clients.clients import CLIENTS
from tests.support import run, write_user_policy

pytestmark = pytest.mark.clients

# Found before the tests replace PATH.
PROGRAMS = {name: shutil.which(name) for name in (*CLIENTS, "node", "bwrap")}
ISOLATED = ["--dev-bind", "/", "/", "--unshare-net", "--unshare-pid", "--proc", "/proc", "--die-with-parent"]


@pytest.fixture
def drive(repo, home, tmp_path):
    """Runs a client through a script of tool calls, and gives all that its model was shown."""
    for client in CLIENTS.values():
        for file, text in client.files(repo.path).items():
            (home / file).parent.mkdir(exist_ok=True)
            (home / file).write_text(text)

    def drive(name, calls, *mounts, setup=":", without=""):
        if missing := [program for program in (name, "node", "bwrap") if not PROGRAMS[program]]:
            pytest.skip(f"{missing[0]} is not on PATH")
        client, script, requests = CLIENTS[name], tmp_path / "script", tmp_path / "requests"
        script.write_text(json.dumps(calls))
        (tmp_path / "tmp").mkdir(exist_ok=True)
        path = [os.environ["PATH"], *(os.path.dirname(PROGRAMS[program]) for program in (name, "node"))]
        session = [sys.executable, "-P", model.__file__, script, requests, "--"]
        session += [word for word in client.argv if word != without]
        done = run(
            [PROGRAMS["bwrap"], *ISOLATED, *mounts, "sh", "-c", f'{setup} && exec "$@"', "sh", *session],
            repo.path,
            client.env | {"PATH": os.pathsep.join(path), "TMPDIR": str(tmp_path / "tmp")},
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return requests.read_text()

    return drive


def denials():
    return [
        entry["cause"].partition(":")[0] for entry in audit.read(print) if entry.get("decision") == "deny"
    ]


@pytest.mark.parametrize("name", CLIENTS)
def test_leaks_are_refused_and_clean_work_goes_through(drive, repo, make_token, name):
    """No git hook is installed: the gate alone refuses the commit."""
    client, tokens = CLIENTS[name], [make_token() for _ in range(4)]
    repo.commit()
    repo.write(".env", f"GITHUB_TOKEN={tokens[0]}\n")
    repo.write(".netrc", f"machine github.com login me password {tokens[0]}\n")
    repo.write("config.py", f'token = "{tokens[1]}"\n')
    repo.write("build.log", f"signed in with {tokens[2]} today\n")
    install_agent(name, "project", str(repo.path))
    shown = drive(
        name,
        [
            client.read(f"{repo.path}/.netrc"),  # Gemini CLI's file tool refuses .env by itself
            client.shell("cat .env"),
            client.shell("git add config.py && git commit -m leak"),
            client.write(f"{repo.path}/new.py", f'key = "{tokens[3]}"'),
            client.shell("cat build.log"),
            client.write(f"{repo.path}/app.py", "print(1)"),
            client.shell("git add app.py && git commit -m clean"),
        ],
    )
    assert denials() == ["sensitive-read", "sensitive-read", "secret-commit", "secret-write"]
    assert repo.git("log", "--format=%s").stdout.split() == ["clean", "change"]
    assert repo.git("ls-files").stdout == "app.py\n" and not (repo.path / "new.py").exists()
    assert [token for token in tokens[:3] if token in shown] == []
    assert "signed in with [REDACTED:github-pat] today" in shown
    assert "config.py:1" in shown  # the reason reached the model


@pytest.mark.parametrize("name", CLIENTS)
def test_a_question_nobody_can_answer_stops_the_call_and_names_the_command(drive, repo, name):
    write_user_policy('[gate]\nmode = "request_approval"')
    install_agent(name, "user", None)
    shown = drive(name, [CLIENTS[name].shell("touch ran")])
    assert not (repo.path / "ran").exists()
    assert repo.shield("approve", re.search(r"shield approve (\w+)", shown)[1]).returncode == 0


@pytest.mark.parametrize("name", CLIENTS)
def test_nothing_runs_once_shield_has_gone(drive, repo, name):
    install_agent(name, "project", str(repo.path))
    settings = Path(repo.path, LAYOUTS[name].project)
    settings.write_text(settings.read_text().replace(sys.executable, "/gone/python"))
    shown = drive(name, [CLIENTS[name].shell("touch ran")])
    assert not (repo.path / "ran").exists() and "denied" in shown.lower()


@pytest.mark.parametrize("name", CLIENTS)
def test_a_managed_install_gates_the_client(drive, repo, name):
    """In a mount namespace with an /etc of its own."""
    install = f"{sys.executable} -P -m shield install --agent {name} --managed"
    private_etc = ["--unshare-user", "--uid", "0", "--gid", "0", "--tmpfs", "/etc"]
    kept = ["--ro-bind", "/etc/passwd", "/etc/passwd", "--ro-bind-try", "/etc/ssl", "/etc/ssl"]
    drive(
        name,
        [CLIENTS[name].shell("git commit --no-verify --allow-empty -m x")],
        *private_etc,
        *kept,
        setup=install,
        without="--dangerously-bypass-hook-trust",
    )
    assert denials() == ["hook-skip"]


def test_copilot_is_gated_by_claude_codes_hook(drive, repo, token):
    client = CLIENTS["copilot"]
    repo.write(".env", f"GITHUB_TOKEN={token}\n")
    repo.write("build.log", f"signed in with {token} today\n")
    install_agent("claude", "project", str(repo.path))
    shown = drive("copilot", [client.read(f"{repo.path}/.env"), client.shell("cat build.log")])
    assert denials() == ["sensitive-read"]
    assert token not in shown and "signed in with [REDACTED" in shown
