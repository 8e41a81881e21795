import gzip
import json
import os
import pickle
import signal
import sqlite3
import subprocess
import sys

import pytest

from shield.redact.redactor import Redactor
from shield.redact.stores import sqlite as store
from tests.redact.support import MARKER, made_up


@pytest.fixture
def path(tmp_path):
    return tmp_path / "state #1?.db"


@pytest.fixture
def db(path, monkeypatch):
    """Stays open, as an application's connection would."""
    monkeypatch.setattr(store, "_BUSY_TIMEOUT", 0.05)
    connection = sqlite3.connect(path, isolation_level=None)
    connection.execute("PRAGMA secure_delete = OFF")
    yield connection
    connection.close()


def on_disk(path):
    # Through another process: closing the file in this one would drop the connection's locks.
    return subprocess.check_output(["cat", *sorted(path.parent.iterdir())])


def rows(db, query):
    return db.execute(query).fetchall()


@pytest.mark.parametrize("journal", ["DELETE", "WAL", "PERSIST"])
@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16le"])
def test_no_trace_in_rows_indexes_free_pages_or_side_files(rewrite, db, path, secret, journal, encoding):
    db.executescript(
        f"PRAGMA encoding = '{encoding}'; PRAGMA journal_mode = {journal}; PRAGMA user_version = 7"
    )
    db.executescript('CREATE TABLE "a ""b"(id INTEGER PRIMARY KEY, body); CREATE INDEX i ON "a ""b"(body)')
    db.executemany('INSERT INTO "a ""b"(body) VALUES (?)', [(f"{n} {secret} " * 20,) for n in range(50)])
    db.execute('DELETE FROM "a ""b" WHERE id != 9')
    outcome = rewrite(path)
    assert outcome.masked == {"S": 20} and not outcome.problem
    assert secret.encode(encoding) not in on_disk(path)
    assert rows(db, 'SELECT * FROM "a ""b"') == [(9, f"8 {MARKER} " * 20)]
    checks = ("integrity_check", "user_version", "journal_mode")
    assert [rows(db, f"PRAGMA {name}")[0][0] for name in checks] == ["ok", 7, journal.lower()]


def test_a_secret_that_was_only_deleted(rewrite, db, path, secret):
    db.executescript(
        f"CREATE TABLE t(a); INSERT INTO t VALUES ('kept'), ('{secret}'); DELETE FROM t WHERE rowid = 2"
    )
    assert secret.encode() in on_disk(path)
    assert rewrite(path).note == "wiped old data" and secret.encode() not in on_disk(path)


def test_values_keep_their_types_and_formats(rewrite, db, path, secret):
    db.execute("CREATE TABLE t(a)")
    protobuf = b"\n\x18" + secret.encode()
    values = [
        json.dumps({"k": secret}),
        json.dumps([secret]).encode(),
        pickle.dumps([secret, 1]),
        protobuf,
        1.5,
        None,
    ]
    db.executemany("INSERT INTO t VALUES (?)", [(value,) for value in values])
    db.execute("INSERT INTO t VALUES (CAST(? AS TEXT))", (b"\xff" + secret.encode(),))
    rewrite(path)
    padded = MARKER.ljust(len(secret), "*")
    assert [value for (value,) in rows(db, "SELECT a FROM t WHERE rowid < 7")] == [
        *(json.dumps({"k": MARKER}), json.dumps([MARKER]).encode(), pickle.dumps([padded, 1])),
        *(b"\n\x18" + padded.encode(), 1.5, None),
    ]
    last = "SELECT typeof(a), CAST(a AS BLOB) FROM t WHERE rowid = 7"
    assert rows(db, last) == [("text", b"\xff" + MARKER.encode())]
    assert not rewrite(path).masked


def test_unusual_tables(rewrite, db, path, secret):
    db.executescript(f"""
        CREATE TABLE keyed(name TEXT PRIMARY KEY, body) WITHOUT ROWID;
        CREATE TABLE shadowed(rowid, body, loud AS (upper(body)) STORED);
        CREATE TABLE gaps(body);
        CREATE TABLE history(old);
        CREATE TRIGGER keep AFTER UPDATE ON gaps BEGIN INSERT INTO history VALUES (old.body); END;
        INSERT INTO keyed VALUES ('{secret}', '{secret}');
        INSERT INTO shadowed VALUES (1, '{secret}'), (1, 'clean');
        INSERT INTO gaps(rowid, body) VALUES (40, '{secret}');
    """)
    schema = sorted(rows(db, "SELECT name, sql FROM sqlite_master"))
    rewrite(path)
    assert rows(db, "SELECT * FROM keyed") == [(MARKER, MARKER)]
    assert rows(db, "SELECT * FROM shadowed") == [(1, MARKER, MARKER), (1, "clean", "CLEAN")]
    assert (
        rows(db, "SELECT rowid, body FROM gaps") == [(40, MARKER)] and rows(db, "SELECT * FROM history") == []
    )
    assert sorted(rows(db, "SELECT name, sql FROM sqlite_master")) == schema


@pytest.mark.parametrize(
    "index", ["fts5(body)", "fts4(body)", "fts5(body, content=t)", "fts4(body, content=t)"]
)
def test_full_text_indexes_are_rebuilt(rewrite, db, path, secret, index):
    db.executescript(f"""
        CREATE TABLE t(body); CREATE VIRTUAL TABLE search USING {index};
        INSERT INTO t VALUES ('zebra {secret}'); INSERT INTO search(rowid, body) SELECT rowid, body FROM t;
    """)
    assert not rewrite(path).problem
    assert secret.lower().encode()[2:] not in on_disk(path).lower()
    assert rows(db, "SELECT body FROM search WHERE search MATCH 'zebra'") == [(f"zebra {MARKER}",)]


@pytest.mark.parametrize(
    ("script", "problem"),
    [
        (
            "CREATE TABLE u(a UNIQUE ON CONFLICT REPLACE); INSERT INTO u VALUES ('{s}'), ('{other}')",
            "constraints",
        ),
        ("CREATE TABLE u(a DEFAULT '{s}')", "schema"),
        ("CREATE VIRTUAL TABLE u USING fts5(a, content='')", "full-text"),
        ("INSERT INTO t VALUES (x'{gzipped}')", "compressed"),
        ("BEGIN IMMEDIATE", "another process"),
    ],
)
def test_what_cannot_be_done_safely_changes_nothing(rewrite, db, path, secret, script, problem):
    other, gzipped = made_up(20, 1), gzip.compress(secret.encode()).hex()
    db.executescript(f"CREATE TABLE t(a); INSERT INTO t VALUES ('{secret}')")
    db.executescript(script.format(s=secret, other=other, gzipped=gzipped))
    before = on_disk(path)
    outcome = rewrite(path, using=Redactor([secret, other]))
    assert problem in outcome.problem and not outcome.masked and on_disk(path) == before


def test_a_reader_that_keeps_the_log_alive_is_reported(rewrite, db, path, secret):
    db.executescript(f"PRAGMA journal_mode = WAL; CREATE TABLE t(a); INSERT INTO t VALUES ('{secret}')")
    db.executescript("BEGIN; SELECT * FROM t")
    assert "old data may remain" in rewrite(path).problem
    db.execute("COMMIT")
    assert not rewrite(path).problem and secret.encode() not in on_disk(path)


def test_a_dry_run_leaves_no_side_files(rewrite, db, path, secret):
    db.executescript(f"PRAGMA journal_mode = WAL; CREATE TABLE t(a); INSERT INTO t VALUES ('{secret}')")
    db.close()
    before = on_disk(path)
    assert rewrite(path, dry_run=True).masked == {"S": 1}
    assert on_disk(path) == before and os.listdir(path.parent) == [path.name]


def test_a_damaged_database_is_named(rewrite, path, secret):
    path.write_bytes(store.SIGNATURE + secret.encode() * 100)
    assert "not a database" in rewrite(path).problem


def test_killed_midway_all_rows_are_old_or_all_are_new(rewrite, db, path, secret):
    db.execute("CREATE TABLE t(a)")
    db.execute("BEGIN").executemany("INSERT INTO t VALUES (?)", [(secret,)] * 3000).execute("COMMIT")
    command = [sys.executable, "-P", "-m", "shield", "redact", "--in-place", path]
    with subprocess.Popen(command, env=os.environ | {"S_TOKEN": secret}) as process:
        while not os.path.exists(f"{path}-journal") and process.poll() is None:
            pass
        process.send_signal(signal.SIGKILL)
    assert rows(db, "PRAGMA integrity_check") == [("ok",)]
    assert rows(db, "SELECT count(*), count(DISTINCT a) FROM t") == [(3000, 1)]
    assert not rewrite(path).problem and secret.encode() not in on_disk(path)
