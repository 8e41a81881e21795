import gzip
import itertools
import json
import os
import random
import subprocess
import sys
import time

import pytest

from shield.detect.examples import expand
from shield.redact.redactor import WINDOW, Redactor
from tests.redact.support import MARKER, made_up
from tests.support import run, shield

COMMAND = [sys.executable, "-P", "-m", "shield", "redact"]
SECRET = made_up(24)


@pytest.fixture(autouse=True)
def elsewhere(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("S", SECRET)


def test_filter(token, tmp_path):
    (tmp_path / "vars").write_text(f"FROM_FILE={made_up(12, 1)}\n")
    given = b"\xff\xfe\r\n" + f"{SECRET} {token} {made_up(12, 1)}".encode()
    done = shield("redact", "--env", "S", "--env", "UNSET", "--env-file", "vars", input=given)
    assert done.stdout == b"\xff\xfe\r\n[REDACTED:S] [REDACTED:github-pat] [REDACTED:FROM_FILE]"
    assert (done.returncode, done.stderr) == (0, b"shield: warning: UNSET is not set, so it is not masked\n")


def test_files_are_filtered_in_turn_and_a_missing_one_is_named(tmp_path):
    (tmp_path / "a").write_text(f"a {SECRET}\n")
    done = shield("redact", "--env", "S", "a", "missing", "-", input="b\n")
    assert (done.returncode, done.stdout) == (2, f"a {MARKER}\nb\n")
    assert "missing: No such file" in done.stderr and SECRET in (tmp_path / "a").read_text()


def test_a_compressed_file_is_not_passed_off_as_redacted(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(SECRET.encode()))
    done = shield("redact", "--env", "S", "a.gz")
    assert (done.returncode, done.stdout) == (2, "") and "unpack it first" in done.stderr
    done = shield("redact", input=(tmp_path / "a.gz").read_bytes())
    assert (done.returncode, done.stdout) == (
        2,
        b"",
    ) and b"standard input: secrets inside gzip" in done.stderr


def test_a_full_disk_is_blamed_on_the_output():
    with open("/dev/full", "wb") as full:
        done = subprocess.run(COMMAND, input=b"text\n", stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2 and b"cannot write the output: No space left" in done.stderr


@pytest.mark.parametrize("options", [[], ["--env-file"], ["--in-place"]])
def test_a_name_in_an_error_is_one_line_of_text_without_secrets(token, options):
    done = shield("redact", *options, f"a\x1b[31m\n {token}")
    assert done.returncode == 2 and "a\\x1b[31m\\n [REDACTED:github-pat]: No such file" in done.stderr


def test_a_large_input_is_scanned_ahead_with_the_same_result(token):
    key = expand("{{pem:ec}}", random.Random(1))
    blocks = [b"ordinary text\n" * (WINDOW // 14), b"endless " * (WINDOW // 8)]
    secrets = [f" {text} ".encode() for text in (SECRET, token, key)]
    data = b""
    for block, secret in itertools.product(blocks, secrets):  # each lies across the edge of a window
        data += (block * 2)[: WINDOW - len(data) % WINDOW - len(secret) // 2] + secret
    done = shield("redact", "--env", "S", input=data)
    assert done.stdout.count(b"[REDACTED:") == 6 and done.stdout == Redactor(env=["S"]).data(data)


def test_a_file_that_is_also_the_output_is_refused(tmp_path):
    (tmp_path / "a").write_text("text\n")
    done = run(["sh", "-c", '"$@" a >> a', "sh", *COMMAND])
    assert done.returncode == 2 and (tmp_path / "a").read_text() == "text\n"


def test_a_prompt_shows_at_once_and_a_secret_waits_out_a_pause():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*COMMAND, "--env", "S"], **pipes) as process:
        process.stdin.write(b"Password: ")
        assert process.stdout.read(100) == b"Password: "
        process.stdin.write(SECRET[:9].encode())
        time.sleep(0.3)
        assert process.communicate(SECRET[9:].encode())[0] == MARKER.encode()


def test_a_closed_pipe_ends_quietly():
    done = run(["bash", "-c", 'yes | "$@" | head -1; exit ${PIPESTATUS[1]}', "bash", *COMMAND])
    assert (done.returncode, done.stdout, done.stderr) == (0, "y\n", "")


def test_in_place_names_what_it_left_and_does_the_rest(tmp_path):
    (tmp_path / "logs/deep").mkdir(parents=True)
    (tmp_path / "logs/a.gz").write_bytes(gzip.compress(SECRET.encode()))
    (tmp_path / f"logs/deep/\x1b{SECRET}.log").write_text(SECRET)
    done = shield("redact", "--env", "S", "--in-place", "logs")
    assert done.returncode == 2 and "logs/a.gz: this compressed file holds a secret (S)" in done.stderr
    assert (
        done.stdout == f"logs/deep/\\x1b{MARKER}.log: masked S (1)\n2 checked, 1 redacted, 1 not made safe\n"
    )


def test_transcripts_of_each_runtime_but_not_their_logins(home, tmp_path, token):
    transcripts = [
        home / ".claude/projects/app/1.jsonl",
        home / ".claude/history.jsonl",
        tmp_path / "codex/sessions/2027/01/02/rollout-1.jsonl",
        home / ".gemini/tmp/app/chats/session-1.jsonl",
        home / ".factory/sessions/app/1.jsonl",
    ]
    logins = [
        home / ".claude/.credentials.json",
        tmp_path / "codex/auth.json",
        home / ".gemini/oauth_creds.json",
    ]
    for path in transcripts + logins:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"text": token}) + "\n")
    environment = {"CODEX_HOME": str(tmp_path / "codex")}
    preview = shield("redact", "--in-place", "--transcripts", "--dry-run", env=environment)
    assert preview.stdout.count("would mask github-pat (1)") == 5 and token in transcripts[0].read_text()
    assert shield("redact", "--in-place", "--transcripts", env=environment).returncode == 0
    assert [path for path in transcripts + logins if token in path.read_text()] == logins


@pytest.mark.parametrize("args", [["--dry-run"], ["--in-place"], ["--env-file", "missing"]])
def test_wrong_use_exits_2_before_any_output(args):
    done = shield("redact", *args, input=os.environ["S"])
    assert (done.returncode, done.stdout) == (2, "")
