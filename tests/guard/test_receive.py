"""The server hook, over git's own transport on loopback."""

import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import write_user_policy

PRAGMA = "  # shield" + ":allow"


@pytest.fixture
def client(repo):
    """A repository with no hooks, whose origin is a guarded server."""
    server = repo.add_remote().install("--server")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = ["--export-all", "--enable=receive-pack", "--listen=127.0.0.1", f"--port={port}", "--reuseaddr"]
    program = repo.git("--exec-path").stdout.strip() + "/git-daemon"
    daemon = subprocess.Popen(
        [program, *options, f"--base-path={server.path.parent}"], stderr=subprocess.DEVNULL
    )
    repo.git("remote", "set-url", "origin", f"git://127.0.0.1:{port}/{server.path.name}")
    try:
        for _ in range(100):
            if repo.git("ls-remote", "origin", check=False).returncode == 0:
                break
            time.sleep(0.05)
        repo.commit({"README": "hello\n"})
        assert repo.try_push().returncode == 0
        repo.server = server
        yield repo
    finally:
        daemon.terminate()
        daemon.wait()


def test_twenty_pushes_at_once(client, make_token):
    for number in range(20):
        client.git("checkout", "-qb", f"b{number}", "main")
        client.commit({"a.txt": make_token() if number % 2 else str(number)})
    with ThreadPoolExecutor(20) as pool:
        pushes = list(
            pool.map(lambda number: client.try_push("--no-verify", "origin", f"b{number}"), range(20))
        )
    assert [push.returncode for push in pushes] == [0, 1] * 10
    assert all("push blocked" in push.stderr and "no-verify" not in push.stderr for push in pushes[1::2])
    assert client.shield("log", "--format", "jsonl").stdout.count('"block"') == 10
    assert client.server.shield("doctor").returncode == 0


def test_push_cannot_loosen_its_own_policy(client, token):
    client.commit(
        {".shield.toml": '[scan]\nenforce = "agents"\n[exceptions]\npaths = ["**"]\n', "a.txt": token}
    )
    assert "a.txt:1" in client.try_push().stderr


def test_protected_branch_rules_judge_other_branches(client):
    client.commit({".shield.toml": "[[rules]]\nid = 'acme'\npattern = 'acme-[0-9]{6}'\n"})
    assert client.try_push().returncode == 0
    client.commit({".shield.toml": "", "a.txt": "acme-123456"})
    assert "[acme]" in client.try_push("origin", "HEAD:refs/heads/side").stderr


@pytest.mark.parametrize(("mode", "accepted"), [("pushed", 2), ("protected", 1), ("none", 0)])
def test_whose_exceptions_count(client, make_token, mode, accepted):
    write_user_policy(f'[exceptions]\nincoming = "{mode}"\n')
    client.stage({"a.txt": make_token()})
    client.shield("allow", client.findings()[0]["fingerprint"], "--reason", "a fixture")
    client.git("rm", "-q", "--cached", "a.txt")
    client.git("add", ".shield")
    client.commit()
    assert client.try_push().returncode == 0
    client.git("add", "a.txt")
    client.commit()
    results = [client.try_push().returncode]
    client.commit({"b.txt": make_token() + PRAGMA})
    results.append(client.try_push().returncode)
    assert results.count(0) == accepted
    assert client.shield("log", "--format", "jsonl").stdout.count('"exception"') >= accepted


def test_broken_policy_is_refused_and_can_be_mended(client):
    client.commit({".shield.toml": "[scan\n"})
    assert ".shield.toml:1" in client.try_push().stderr
    client.server.git("fetch", "-q", client.path, "main:main")
    client.commit({"a.txt": "a"})
    assert ".shield.toml:1" in client.try_push("origin", "HEAD:refs/heads/side").stderr
    client.commit({".shield.toml": "[scan]\n"})
    assert client.try_push().returncode == 0
