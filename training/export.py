"""Lay out the training data from local clones. The files may hold live secrets: keep them private."""

from __future__ import annotations

import argparse
import csv
import hashlib
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path

import pygit2

_LABELS = ("Samsung/CredData", "c2e5761aa1923330eaf7460e44a20bdd0dc86926")


def listed(path: Path) -> list[list[str]]:
    """The lines of a list of repositories: `owner/name`, a commit and perhaps more."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if line.strip() and not line.startswith("#")]


def clone_of(clones: Path, name: str) -> Path:
    folder = clones / name.replace("/", "+") / "repo"
    if not folder.is_dir():
        raise SystemExit(f"no clone of {name} at {folder}")
    return folder


def _tree(clones: Path, name: str, commit: str) -> pygit2.Tree:
    return pygit2.Repository(str(clone_of(clones, name)))[commit].peel(pygit2.Tree)


def _files(tree: pygit2.Tree, folder: str = "") -> Iterator[tuple[str, bytes]]:
    for entry in tree:
        if entry.name in (".", "..", ".git"):
            continue
        if isinstance(entry, pygit2.Tree):
            yield from _files(entry, f"{folder}{entry.name}/")
        elif isinstance(entry, pygit2.Blob) and entry.filemode != pygit2.enums.FileMode.LINK:
            try:
                yield f"{folder}{entry.name}", entry.data
            except KeyError:
                continue  # left out of a partial clone


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def _export_labelled(tree: pygit2.Tree, table: bytes, folder: Path) -> Iterator[dict[str, object]]:
    """CredData names a file by the hash of its path, and counts a lone CR as a line break."""
    rows: dict[str, list[dict[str, str]]] = {}
    for row in csv.DictReader(io.StringIO(table.decode())):
        rows.setdefault(row["FileID"], []).append(row)
    for path, content in _files(tree):
        if labels := rows.get(hashlib.sha256(path.encode(errors="surrogateescape")).hexdigest()[:8]):
            _write(folder / path, re.sub(rb"\r(?!\n)", b"\n", content))
            yield from (_label(folder.name, path, row) for row in labels)


def _label(repository: str, path: str, row: dict[str, str]) -> dict[str, object]:
    start, end = (
        int(row[column]) if row[column].isdigit() else None for column in ("ValueStart", "ValueEnd")
    )
    return {
        "repo": repository,
        "path": path,
        "line_start": int(row["LineStart"]),
        "line_end": int(row["LineEnd"]),
        "value_start": start,
        "value_end": end,
        "truth": row["GroundTruth"] == "T",
        "category": row["Category"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.export", description=__doc__)
    parser.add_argument("clones", type=Path, help="a folder with each clone at OWNER+NAME/repo")
    parser.add_argument("data", type=Path, help="the folder to fill, outside any repository")
    arguments = parser.parse_args()
    here = Path(__file__).parent
    tables = _tree(arguments.clones, *_LABELS)
    labels: list[dict[str, object]] = []
    for name, commit, identifier in listed(here / "creddata.txt"):
        table = tables[f"meta/{identifier}.csv"].peel(pygit2.Blob).data
        folder = arguments.data / "creddata" / identifier
        labels += _export_labelled(_tree(arguments.clones, name, commit), table, folder)
    _write(
        arguments.data / "creddata/labels.jsonl",
        "".join(json.dumps(label) + "\n" for label in labels).encode(),
    )
    for name, commit in listed(here / "projects.txt"):
        for path, content in _files(_tree(arguments.clones, name, commit)):
            if b"\0" not in content[:8000]:
                _write(arguments.data / "projects" / name.replace("/", "+") / path, content)


if __name__ == "__main__":
    main()
