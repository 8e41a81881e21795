"""What redaction needs to know of a SQLite database's tables."""

from __future__ import annotations

import re
import sqlite3
from dataclasses import dataclass

_FULL_TEXT = re.compile(r"\bUSING\s+[\"'`\[]?fts([345])\b", re.IGNORECASE)
_CONTENTLESS = re.compile(r"""\bcontent\s*=\s*(?:''|""|[,)])""", re.IGNORECASE)
# The tables in which a full-text index keeps its terms. They are rebuilt, never edited.
_INDEX_SUFFIXES = ("_data", "_idx", "_docsize", "_config", "_segments", "_segdir", "_stat")


@dataclass
class Table:
    name: str
    columns: list[str]
    # The quoted columns that identify a row.
    identity: list[str]


@dataclass
class Schema:
    tables: list[Table]
    # By name, whether the index can be rebuilt from stored text.
    full_text: dict[str, bool]
    # By name, the statement that creates it.
    triggers: dict[str, str]
    statements: list[str]
    has_statistics: bool


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def read_schema(connection: sqlite3.Connection) -> Schema:
    rows = connection.execute(
        "SELECT type, name, rootpage, sql FROM sqlite_master WHERE sql NOT NULL"
    ).fetchall()
    virtual = {name: sql for kind, name, page, sql in rows if kind == "table" and not page}
    full_text = {
        name: not _CONTENTLESS.search(sql) for name, sql in virtual.items() if _FULL_TEXT.search(sql)
    }
    derived = {name + suffix for name in full_text for suffix in _INDEX_SUFFIXES}
    stored = [name for kind, name, page, _ in rows if kind == "table" and page and name not in derived]
    return Schema(
        tables=[_read_table(connection, name) for name in stored if not name.startswith("sqlite_")],
        full_text=full_text,
        triggers={name: sql for kind, name, _, sql in rows if kind == "trigger"},
        statements=[sql for *_, sql in rows],
        has_statistics=any(name in ("sqlite_stat3", "sqlite_stat4") for name in stored),
    )


def _read_table(connection: sqlite3.Connection, name: str) -> Table:
    described = connection.execute("SELECT name, pk, hidden FROM pragma_table_xinfo(?)", (name,)).fetchall()
    taken = {column.lower() for column, _, _ in described}
    row_id = next((alias for alias in ("rowid", "_rowid_", "oid") if alias not in taken), "")
    try:
        connection.execute(f"SELECT {row_id} FROM {quoted(name)} LIMIT 0")
        identity = [row_id]
    except sqlite3.OperationalError:  # WITHOUT ROWID
        identity = [quoted(column) for column, in_key, _ in described if in_key]
    return Table(name, [column for column, _, generated in described if not generated], identity)


def renumbered_by_vacuum(connection: sqlite3.Connection, schema: Schema) -> list[str]:
    """VACUUM closes the gaps in the row ids of a table that has neither a primary key nor an index."""
    keys = "SELECT 1 FROM pragma_table_info(?1) WHERE pk UNION ALL SELECT 1 FROM pragma_index_list(?1)"
    return [table.name for table in schema.tables if not connection.execute(keys, (table.name,)).fetchall()]
