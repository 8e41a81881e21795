"""Redacting files and folders in place."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator

from shield.errors import explain
from shield.redact.redactor import Redactor
from shield.redact.stores.file import redact_file
from shield.redact.stores.outcome import Outcome, UnsafeError
from shield.redact.stores.replace import DRAFT_PREFIX, DRAFT_SUFFIX
from shield.redact.stores.sqlite import SIDE_FILES, SIGNATURE, redact_database


def redact_in_place(redactor: Redactor, paths: list[str], dry_run: bool = False) -> Iterator[Outcome]:
    """An outcome for each file. One that fails does not stop the rest."""
    roots = [os.path.realpath(path) for path in paths]
    sources = {os.path.realpath(path) for path in redactor.env_files}
    seen = set()
    for found in (found for path in paths for found in _files(path, roots)):
        if isinstance(found, Outcome):
            yield found
            continue
        shown = _database_of(found) or found
        path = os.path.realpath(shown)
        if path in seen:
            continue
        seen.add(path)
        if path in sources:
            yield Outcome(shown, note="left alone: the configured secrets are read from it")
        else:
            yield _redact(redactor, path, shown, dry_run)


def _redact(redactor: Redactor, path: str, shown: str, dry_run: bool) -> Outcome:
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise UnsafeError("not a regular file")
        if not _is_database(path):
            return Outcome(shown, redact_file(redactor, path, dry_run))
        outcome = redact_database(redactor, path, dry_run)
        outcome.path = shown
        return outcome
    except OSError as error:
        return Outcome(shown, problem=error.strerror or explain(error))
    except (UnsafeError, MemoryError) as error:
        return Outcome(shown, problem=explain(error))


def _files(top: str, roots: list[str]) -> Iterator[str | Outcome]:
    """A path that the user names is followed if it is a link. Links inside folders are not."""
    if not os.path.isdir(top):
        yield top
        return
    folders = [top]
    while folders:
        folder = folders.pop()
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            yield Outcome(folder, problem=error.strerror or explain(error))
            continue
        for entry in entries:
            if entry.is_symlink():
                if _leads_outside(entry.path, roots):
                    yield Outcome(entry.path, note="not followed: a link to elsewhere; name it to redact it")
            elif entry.name == ".git":
                yield Outcome(entry.path, note="left alone: git's own data")
            elif entry.is_dir():
                folders.append(entry.path)
            elif entry.is_file() and not _is_draft(entry.name):
                yield entry.path


def _leads_outside(link: str, roots: list[str]) -> bool:
    target = os.path.realpath(link)
    return os.path.exists(target) and not any((target + os.sep).startswith(root + os.sep) for root in roots)


def _is_draft(name: str) -> bool:
    return name.startswith(DRAFT_PREFIX) and name.endswith(DRAFT_SUFFIX)


def _database_of(path: str) -> str | None:
    """The database that a write-ahead log or a journal belongs to."""
    owners = (path.removesuffix(suffix) for suffix in SIDE_FILES if path.endswith(suffix))
    return next((owner for owner in owners if os.path.isfile(owner) and _is_database(owner)), None)


def _is_database(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return file.read(len(SIGNATURE)) == SIGNATURE
    except OSError:
        return False  # reported when the file is opened to be redacted
