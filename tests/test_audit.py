import os
import subprocess
import sys
from pathlib import Path

from shield import audit


def entries():
    damaged = []
    return list(audit.read(lambda _path, line: damaged.append(line))), damaged


def files():
    return sorted(Path(audit.log_dir()).iterdir())


def test_a_record_is_versioned_timed_and_private():
    audit.record("block", actor="codex", findings=[{"rule": "r", "path": "résumé\udcff", "line": None}])
    (entry,), _ = entries()
    assert (entry["version"], entry["event"], entry["actor"]) == (1, "block", "codex")
    assert entry["findings"] == [{"rule": "r", "path": "résumé\udcff", "line": None}]
    assert entry["time"] <= audit.timestamp()
    assert files()[0].stat().st_mode & 0o777 == 0o600


def test_six_writers_lose_nothing_across_rotations():
    code = """
import sys
from shield import audit
audit.FILE_BYTES, audit.FILES_KEPT = 20_000, 1000
sys.stdin.read()
for number in range(300):
    audit.record("allow", writer=sys.argv[1], number=number, padding="x" * number)"""
    writers = [
        subprocess.Popen([sys.executable, "-c", code, name], stdin=subprocess.PIPE) for name in "abcdef"
    ]
    for writer in writers:
        writer.stdin.close()
    assert [writer.wait() for writer in writers] == [0] * 6
    found, damaged = entries()
    assert len(files()) > 10 and not damaged
    for name in "abcdef":
        assert [entry["number"] for entry in found if entry["writer"] == name] == list(range(300))


def test_the_size_is_bounded_and_the_newest_records_stay(monkeypatch):
    monkeypatch.setattr(audit, "FILE_BYTES", 1000)
    for number in range(500):
        audit.record("allow", number=number)
    assert len(files()) == audit.FILES_KEPT
    assert all(file.stat().st_size < 1100 for file in files())
    numbers = [entry["number"] for entry in entries()[0]]
    assert numbers == list(range(numbers[0], 500))


def test_one_huge_event_is_cut_and_says_so():
    audit.record("block", reason="x" * 10**6, findings=[{"line": line} for line in range(5000)])
    (entry,), _ = entries()
    assert entry["reason"].endswith("(998000 more characters)")
    assert (len(entry["findings"]), entry["findings_omitted"]) == (100, 4900)


def test_damaged_lines_hide_no_other():
    audit.record("allow", number=1)
    with files()[0].open("ab") as file:
        file.write(b'\xff\0\n[]\n{"version":2,"time":"","event":""}\n' + b"[" * 10**5 + b'\n{"version":1,"ti')
    audit.record("allow", number=2)
    found, damaged = entries()
    assert ([entry["number"] for entry in found], damaged) == ([1, 2], [2, 3, 4, 5, 6])


def test_an_unwritable_log_only_warns(home, capsys):
    (home / ".local").write_text("a file where the folder should be")
    audit.record("block")
    assert "could not write the audit log" in capsys.readouterr().err


def test_a_full_disk_only_warns():
    code = """
import resource
from shield import audit
resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))
audit.record("block")
audit.record("block")"""
    done = subprocess.run([sys.executable, "-B", "-c", code], capture_output=True, text=True, env=os.environ)
    assert (done.returncode, done.stderr.count("could not write the audit log")) == (0, 2)
