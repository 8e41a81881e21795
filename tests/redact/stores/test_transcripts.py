"""Real clients resume a session whose transcript was redacted."""

import pytest

from tests.clients.clients import CLIENTS
from tests.clients.test_clients import drive  # noqa: F401
from tests.support import shield

pytestmark = pytest.mark.clients

RESUME = {"claude": ["--continue"], "codex": ["resume", "--last"], "gemini": ["--resume", "latest"]}


@pytest.mark.parametrize("name", RESUME)
def test_no_copy_is_left_and_the_session_resumes(drive, repo, home, token, name, monkeypatch):  # noqa: F811
    client = CLIENTS[name]
    repo.commit()
    repo.write("build.log", f"signed in with {token} today\n")
    assert token in drive(name, [client.shell("cat build.log")])

    done = shield("redact", "--in-place", "--transcripts")
    assert done.returncode == 0, done.stderr
    assert [path for path in home.rglob("*") if path.is_file() and token.encode() in path.read_bytes()] == []

    prompt = -1 if name == "codex" else -2
    monkeypatch.setattr(client, "argv", client.argv[:prompt] + RESUME[name] + client.argv[prompt:])
    assert "signed in with [REDACTED:github-pat] today" in drive(name, [])
