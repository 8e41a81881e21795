import gzip
import os
import pickle
import resource
import signal
import subprocess
import sys
import time
import zlib

import ormsgpack
import pytest

from shield.redact.redactor import Redactor
from shield.redact.stores import replace
from shield.redact.stores.walk import redact_in_place
from tests.redact.support import MARKER

COMMAND = [sys.executable, "-P", "-m", "shield", "redact", "--in-place"]


@pytest.fixture
def log(tmp_path, secret):
    path = tmp_path / "app.log"
    path.write_text(f"first {secret}\n")
    return path


@pytest.mark.parametrize(
    "around", [b"\xff\xfe caf\xe9\r\n", b"one stray \0 NUL\n", b"\x1b[1m", b"\xe9t\xe9 "]
)
def test_other_bytes_permissions_and_times_are_kept(rewrite, log, secret, around):
    log.write_bytes(around + secret.encode() + around)
    log.chmod(0o440)
    os.utime(log, (1e9, 1e9))
    assert rewrite(log).masked == {"S": 1}
    assert log.read_bytes() == around + MARKER.encode() + around
    assert (log.stat().st_mode & 0o7777, log.stat().st_mtime) == (0o440, 1e9)
    assert os.listdir(log.parent) == [log.name]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_the_owner_is_kept(rewrite, log):
    os.chown(log, 1234, 5678)
    assert rewrite(log).masked and (log.stat().st_uid, log.stat().st_gid) == (1234, 5678)


def test_a_dry_run_and_a_second_run_touch_nothing(rewrite, log, secret):
    assert rewrite(log, dry_run=True).masked == {"S": 1} and secret in log.read_text()
    rewrite(log)
    inode = log.stat().st_ino
    assert not rewrite(log).masked and log.stat().st_ino == inode


def test_secrets_across_many_windows_are_all_counted(rewrite, log, secret):
    line = b"a line of a log " * 100 + secret.encode() + b"\n"
    log.write_bytes(line * 2000)
    assert rewrite(log, dry_run=True).masked == rewrite(log).masked == {"S": 2000}
    assert log.read_bytes() == line.replace(secret.encode(), MARKER.encode()) * 2000


def test_utf16_appended_to_a_narrow_log(rewrite, log, secret):
    log.write_bytes(b"narrow\n" + f"wide {secret}\r\n".encode("utf-16-le"))
    rewrite(log)
    assert log.read_bytes() == b"narrow\n" + f"wide {MARKER}\r\n".encode("utf-16-le")


def test_a_messagepack_file(rewrite, log, secret):
    def value(text):
        return {"a": [text, text.encode(), 1.5, -7, 2**40, None], "long": "x" * 300 + text, "id": "k"}

    log.write_bytes(ormsgpack.packb(value(secret)))
    rewrite(log)
    assert ormsgpack.unpackb(log.read_bytes()) == value(MARKER)


@pytest.mark.parametrize(
    "pack",
    [gzip.compress, zlib.compress, pickle.dumps, b"%PDF-1.4\n".__add__, b"\x7fELF\2\1\1\0\0\0".__add__],
)
def test_what_cannot_be_rewritten_is_left_alone(rewrite, log, secret, pack):
    log.write_bytes(content := pack(f"text {secret} text text text text".encode()))
    assert "cannot be rewritten safely" in rewrite(log).problem and log.read_bytes() == content
    log.write_bytes(pack(b"nothing here"))
    assert not rewrite(log).problem


def test_what_cannot_be_read_is_not_called_clean(rewrite, log):
    log.write_bytes(b"7z\xbc\xaf\x27\x1c" + bytes(40))
    assert "could not be checked" in rewrite(log).problem


def test_hard_links_are_refused(rewrite, log, secret):
    os.link(log, log.with_name("twin"))
    assert "hard links" in rewrite(log).problem and secret in log.read_text()


def test_only_a_link_that_is_named_is_followed(rewrite, log, secret):
    link = log.parent / "folder" / "link"
    link.parent.mkdir()
    link.symlink_to(log)
    assert "not followed" in rewrite(link.parent).note and secret in log.read_text()
    assert rewrite(link).masked and link.is_symlink() and secret not in log.read_text()


def test_the_source_of_the_secrets_and_gits_data_are_left_alone(repo, secret):
    source = repo.write("vars", f"S={secret}\n")
    outcomes = list(redact_in_place(Redactor(env_files=[source]), [str(repo.path)]))
    assert len(outcomes) == 2 and all("left alone" in outcome.note for outcome in outcomes)
    assert secret in source.read_text()


def test_a_named_pipe_is_refused_without_waiting(rewrite, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert rewrite(tmp_path / "pipe").problem == "not a regular file"


@pytest.mark.parametrize("leases", [True, False])
def test_a_file_that_is_open_for_writing_is_refused(rewrite, log, secret, leases, monkeypatch):
    if not leases:
        monkeypatch.setattr("shield.redact.stores.writers._set_lease", lambda descriptor, held: False)
    with log.open("a") as file, subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=file) as writer:
        file.close()
        assert "another process is writing" in rewrite(log).problem
        writer.communicate(b"second\n")
    assert log.read_text() == f"first {secret}\nsecond\n"


def test_no_line_is_lost_to_a_writer_that_keeps_reopening(rewrite, log, secret):
    script = (
        "import sys, time\n"
        "for n in range(300):\n"
        "    with open(sys.argv[1], 'a') as file: print(n, sys.argv[2], file=file)\n"
        "    time.sleep(n % 7 / 1000)\n"
    )
    with subprocess.Popen([sys.executable, "-c", script, log, secret]) as writer:
        while writer.poll() is None:
            rewrite(log)
    rewrite(log)
    assert sorted(log.read_text().splitlines()) == sorted(f"{n} {MARKER}" for n in ["first", *range(300)])


@pytest.mark.skipif(sys.platform != "linux", reason="needs leases")
def test_a_writer_that_arrives_during_the_swap(rewrite, log, secret, monkeypatch):
    real_replace, writers = os.replace, []

    def replace_once_a_writer_waits(draft, path):
        writers.append(subprocess.Popen(["sh", "-c", f'echo "late {secret}" >> "$0"', path]))
        time.sleep(0.3)
        real_replace(draft, path)

    monkeypatch.setattr(replace.os, "replace", replace_once_a_writer_waits)
    assert not rewrite(log).problem and writers[0].wait() == 0
    assert log.read_text() == f"first {MARKER}\nlate {MARKER}\n"


def test_a_failed_write_leaves_the_file_and_no_draft(log, secret):
    log.write_text(content := f"{secret}\n" + "text\n" * 1_000_000)
    done = subprocess.run(
        [*COMMAND, log],
        env=os.environ | {"MY_TOKEN": secret},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4_000_000, 4_000_000)),
        capture_output=True,
    )
    assert done.returncode == 2 and b"app.log: File too large" in done.stderr
    assert log.read_text() == content and os.listdir(log.parent) == [log.name]


def test_killed_midway_the_file_is_whole(rewrite, log, secret):
    content = (f"{secret}\n" + "ordinary text\n" * 50_000) * 40
    for _ in range(10):  # until the kill lands while the draft is being written
        log.write_text(content)
        with subprocess.Popen([*COMMAND, log], env=os.environ | {"S_TOKEN": secret}) as process:
            while len(os.listdir(log.parent)) == 1 and process.poll() is None:
                pass
            process.send_signal(signal.SIGKILL)
        if drafts := [path for path in log.parent.iterdir() if path != log]:
            break
    assert log.read_text() == content
    assert secret.encode() not in drafts[0].read_bytes()
    rewrite(log.parent)
    assert log.read_text() == content.replace(secret, MARKER) and os.listdir(log.parent) == [log.name]
