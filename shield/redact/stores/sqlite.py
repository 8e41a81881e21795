"""Redacting a SQLite database through SQLite itself, whose transactions and locks make that safe."""

from __future__ import annotations

import contextlib
import os
import sqlite3
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from shield.redact.redactor import Redactor
from shield.redact.stores.content import Content
from shield.redact.stores.outcome import Outcome, UnsafeError
from shield.redact.stores.sqlite_schema import Schema, Table, quoted, read_schema, renumbered_by_vacuum
from shield.redact.stores.values import ValueEditor

SIGNATURE = b"SQLite format 3\0"
SIDE_FILES = ("-wal", "-journal", "-shm")

_BUSY_TIMEOUT = 2.0
_IN_USE = "another process is using it; try again when that has ended"
_PIN_PREFIX = "shield_keeps_row_ids_"


class _Text(bytes):
    """A TEXT value as stored, since it need not be valid UTF-8."""


def redact_database(redactor: Redactor, path: str, dry_run: bool) -> Outcome:
    outcome = Outcome(path)
    # Before connecting: closing any descriptor of the file would drop the connection's locks.
    traces = any(_holds_secret(redactor, path + suffix) for suffix in ("", "-wal", "-journal"))
    try:
        with contextlib.closing(_connect(path, dry_run)) as connection:
            schema = _redact_rows(connection, redactor, outcome.masked, dry_run)
            if traces and not outcome.masked:
                outcome.note = "old data is to be wiped" if dry_run else "wiped old data"
            # A search index and free pages keep deleted text in pieces that no scan would recognise.
            hidden = schema.full_text or connection.execute("PRAGMA freelist_count").fetchall()[0][0]
            if not dry_run and (outcome.masked or traces or hidden):
                outcome.problem = _wipe(connection, schema)
    except sqlite3.Error as error:
        raise UnsafeError(_reason(error)) from None
    return outcome


def _holds_secret(redactor: Redactor, path: str) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return any(redactor.each_span(Content(file)))


def _connect(path: str, dry_run: bool) -> sqlite3.Connection:
    mode = "mode=rw"
    if dry_run:  # even a reader creates side files, unless told that nothing can change
        mode = "mode=ro" if any(os.path.exists(path + suffix) for suffix in SIDE_FILES) else "immutable=1"
    connection = sqlite3.connect(
        f"{Path(path).as_uri()}?{mode}", timeout=_BUSY_TIMEOUT, isolation_level=None, uri=True
    )
    connection.execute("PRAGMA secure_delete = ON")
    connection.execute("PRAGMA foreign_keys = OFF")
    return connection


def _redact_rows(
    connection: sqlite3.Connection, redactor: Redactor, masked: Counter[str], dry_run: bool
) -> Schema:
    """All rows change in one transaction, or none does."""
    with connection:
        connection.execute("BEGIN" if dry_run else "BEGIN IMMEDIATE")
        schema = read_schema(connection)
        if any(redactor.text(statement) != statement for statement in schema.statements):
            raise UnsafeError("its schema holds a secret")
        editor = ValueEditor(redactor, masked)
        with _raw_text(connection):
            updates = [update for table in schema.tables for update in _updates(connection, table, editor)]
        if updates and not all(schema.full_text.values()):
            raise UnsafeError("it has a full-text index without content, which cannot be rebuilt")
        if updates and not dry_run:
            _apply(connection, schema, updates)
    return schema


@contextlib.contextmanager
def _raw_text(connection: sqlite3.Connection) -> Iterator[None]:
    connection.text_factory = _Text
    yield
    connection.text_factory = str


def _updates(
    connection: sqlite3.Connection, table: Table, editor: ValueEditor
) -> Iterator[tuple[str, list[Any]]]:
    selected = ", ".join([*table.identity, *map(quoted, table.columns)])
    for row in connection.execute(f"SELECT {selected} FROM {quoted(table.name)}"):
        identity, values = row[: len(table.identity)], row[len(table.identity) :]
        changes = {}
        for column, old in zip(table.columns, values, strict=True):
            if isinstance(old, bytes):
                new = (
                    _Text(editor.text(column, bytes(old)))
                    if isinstance(old, _Text)
                    else editor.blob(column, old)
                )
                if new != old:
                    changes[quoted(column)] = new
        if changes:
            settings, new_values = _bound(changes)
            conditions, old_values = _bound(dict(zip(table.identity, identity, strict=True)))
            # OR ABORT, since the table's own rule for a conflict may be to delete the other row.
            statement = f"UPDATE OR ABORT {quoted(table.name)} SET {', '.join(settings)}"
            yield f"{statement} WHERE {' AND '.join(conditions)}", new_values + old_values


def _bound(values: dict[str, Any]) -> tuple[list[str], list[Any]]:
    """`column = ?` for each, and the parameters that keep each value's type."""
    terms, parameters = [], []
    for column, value in values.items():
        if isinstance(value, _Text):
            with contextlib.suppress(UnicodeDecodeError):
                value = value.decode()
        terms.append(f"{column} = {'CAST(? AS TEXT)' if isinstance(value, _Text) else '?'}")
        parameters.append(value)
    return terms, parameters


def _apply(connection: sqlite3.Connection, schema: Schema, updates: list[tuple[str, list[Any]]]) -> None:
    # A trigger could copy the old value to a history table, or change a row's timestamps.
    for name in schema.triggers:
        connection.execute(f"DROP TRIGGER {quoted(name)}")
    for statement, parameters in updates:
        connection.execute(statement, parameters)
    for statement in schema.triggers.values():
        connection.execute(statement)
    _refresh_indexes(connection, schema, "rebuild")
    if schema.has_statistics:  # they include sample values
        connection.execute("ANALYZE")


def _refresh_indexes(connection: sqlite3.Connection, schema: Schema, command: str) -> None:
    for name in map(quoted, schema.full_text):
        connection.execute(f"INSERT INTO {name}({name}) VALUES (?)", (command,))


def _wipe(connection: sqlite3.Connection, schema: Schema) -> str:
    """Remove old data from search indexes, free space and the write-ahead log. Gives the problem, if any."""
    try:
        _refresh_indexes(connection, schema, "optimize")
        with _row_ids_pinned(connection, schema):
            connection.execute("VACUUM")
        busy = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()[0][0]
        reason = _IN_USE if busy else ""
    except sqlite3.Error as error:
        reason = _reason(error)
    return reason and f"its rows are redacted, but old data may remain in the file: {reason}"


@contextlib.contextmanager
def _row_ids_pinned(connection: sqlite3.Connection, schema: Schema) -> Iterator[None]:
    """An index, even an empty one, makes VACUUM keep a table's row ids."""
    for table in renumbered_by_vacuum(connection, schema):
        connection.execute(f"CREATE INDEX {quoted(_PIN_PREFIX + table)} ON {quoted(table)}(0) WHERE 0")
    try:
        yield
    finally:
        for stored in schema.tables:  # also any that a killed run left
            connection.execute(f"DROP INDEX IF EXISTS {quoted(_PIN_PREFIX + stored.name)}")


def _reason(error: sqlite3.Error) -> str:
    if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return _IN_USE
    if isinstance(error, sqlite3.IntegrityError):
        return "masking would break one of its constraints"
    # An error raised by Python's module rather than by SQLite may quote a value.
    return f"SQLite: {error}" if hasattr(error, "sqlite_errorname") else "it could not be read"
