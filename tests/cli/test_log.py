import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from shield import audit
from shield.cli.log import command


def log(*args):
    return CliRunner().invoke(command, args, catch_exceptions=False)


@pytest.fixture
def events():
    finding = {"rule": "github-pat", "path": "a.py", "line": 3, "commit": None}
    audit.record("block", n=0, actor="codex", repository="/src/app", findings=[finding])
    audit.record(
        "decision", n=1, decision="deny", runtime="codex", session="s1", tool="Bash", call="cat .env"
    )
    audit.record("decision", n=2, decision="none", runtime="claude", tool="Read", repository="/src/app2")
    audit.record("approval", n=3, approved_by="dev", repository="/src/app/lib")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", [0, 1, 2, 3]),
        ("--event block --event approval", [0, 3]),
        ("--decision deny", [1]),
        ("--agent codex", [0, 1]),
        ("--agent codex --event decision", [1]),
        ("--session s1", [1]),
        ("--tool read", [2]),
        ("--repository /src/app", [0, 3]),
        ("--grep GITHUB", [0]),
        ("--since 1h -n 2", [2, 3]),
        ("--since 2999-01-01", []),
        ("--until 2001-01-01T00:00+02:00", []),
    ],
)
def test_filters(events, options, expected):
    lines = log("--format", "jsonl", *options.split()).stdout.splitlines()
    assert [json.loads(line)["n"] for line in lines] == expected
    assert [entry["n"] for entry in json.loads(log("--format", "json", *options.split()).stdout)] == expected


def test_text_shows_findings_and_approvers(events):
    text = log().stdout
    assert "rule github-pat, path a.py, line 3" in text
    assert "deny  codex  Bash  cat .env" in text
    assert "approved_by: dev" in text


@pytest.mark.parametrize("form", ["text", "json", "jsonl"])
def test_an_agents_text_cannot_drive_the_terminal(form):
    audit.record("decision", call="\x1b[2J\r\u202e\x9b\nforged line", findings=[{"path": "\x1b]0;x\x07"}])
    text = log("--format", form).stdout
    assert all(line.isprintable() and not line.startswith("forged") for line in text.split("\n"))
    assert "forged line" in text


def test_damage_is_reported_and_the_rest_shown(events):
    (file,) = Path(audit.log_dir()).iterdir()
    file.write_bytes(b"junk\n" + file.read_bytes())
    done = log("--format", "jsonl")
    assert (done.exit_code, len(done.stdout.splitlines())) == (0, 4)
    assert "line 1: damaged" in done.stderr


def test_an_empty_log_and_a_bad_time():
    assert (log().stdout, log().stderr) == ("", "No events yet.\n")
    assert "such as 30m" in log("--since", "yesterday-ish").stderr
