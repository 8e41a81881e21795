"""What a commit, or the index, adds: secrets, sensitive paths and changes to the guard's own files."""

from __future__ import annotations

import os

from shield import places
from shield.detect.unpack import is_plain
from shield.detect.windows import changed_spans, in_context
from shield.git.changes import with_contents
from shield.git.objects import MAX_HELD, file_content, held, is_pointer, lfs_object_path
from shield.guard.scanner import bounded, locate
from shield.guard.screening import screened
from shield.guard.sighting import REDACTION_MARKER, Sighting, unscanned
from shield.model import BLOCK, GUARD_CHANGE, WARN, Match

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from shield.detect.windows import Span
    from shield.git.changes import Change, Revision
    from shield.git.objects import Content
    from shield.git.repository import Repository
    from shield.guard.scanner import Scanner

# Files that loosen the guard, at once or when they are imported.
GUARD_FILES = (
    places.REPOSITORY_POLICY,
    places.ALLOWLIST,
    ".gitleaks.toml",
    ".gitleaksignore",
    ".secrets.baseline",
)

_FILES_PER_BATCH = (48, 2000)
_MARKER = b"[REDACTED:"
_MISSING = "the repository lacks this {}; in a partial clone, fetch it first"


def scan_revisions(repo: Repository, scanner: Scanner, revisions: Sequence[Revision]) -> list[Sighting]:
    changes = [change for revision in revisions for change in revision.changes]
    # Next to each other, the versions of a file are each read once, and git finds their deltas at hand.
    added = sorted((change for change in changes if change.blob), key=lambda change: change.path)

    def scan(batch: Sequence[Change]) -> list[Sighting]:
        return bounded(_scan_changes(repo, scanner, batch))

    if len(added) > _FILES_PER_BATCH[0]:
        from shield.guard.parallel import scan_in_batches

        found = scan_in_batches(scan, added, _FILES_PER_BATCH, "files")
    else:
        found = scan(added)
    found += _secrets_in_names(
        scanner, [change for change in added if not (change.olds or change.moved_from)]
    )
    if found:
        from shield.guard.novelty import not_moved

        by_commit: dict[str | None, list[Sighting]] = {}
        for sighting in found:
            by_commit.setdefault(sighting.commit, []).append(sighting)
        found = [
            s for revision in revisions for s in not_moved(repo, revision, by_commit.get(revision.commit, []))
        ]
    return [*found, *_guard_changes(repo, changes)]


def _scan_changes(repo: Repository, scanner: Scanner, changes: Sequence[Change]) -> Iterator[Sighting]:
    judged: dict[tuple[str, ...], list[Sighting]] = {}
    items = (_for_screening(change, contents) for change, contents in with_contents(repo, changes))
    for (change, contents, spans), positions in screened(scanner.detector, items):
        key = (change.path, change.blob, change.moved_from, *change.olds)
        if key not in judged:  # a rebased or cherry-picked commit repeats a change
            suspects = None if positions is None else [spans[position] for position in positions]
            judged[key] = _scan_change(repo, scanner, change, contents, suspects)
        for sighting in judged[key]:
            copy = Sighting(*sighting.fields())  # type: ignore[arg-type]
            copy.commit = change.commit
            yield copy


def _for_screening(
    change: Change, contents: list[Content | None]
) -> tuple[tuple[Change, list[Content | None], list[Span]], list[bytes] | None, int]:
    """A committed edit of plain text can be screened by its changed lines. Anything else is scanned."""
    new, old = contents[0], contents[1] if change.olds else b""
    if not isinstance(new, bytes) or not isinstance(old, bytes):
        return (change, contents, []), None, MAX_HELD
    if not (change.commit and old and is_plain(new)) or is_pointer(new):
        return (change, contents, []), None, len(new) + len(old)
    spans = changed_spans(old, new)
    return (change, contents, spans), in_context(new, spans), len(new) + len(old)


def _scan_change(
    repo: Repository,
    scanner: Scanner,
    change: Change,
    contents: list[Content | None],
    spans: list[Span] | None,
) -> list[Sighting]:
    path, (new, *olds) = change.path, contents
    found: list[Sighting] = []
    if new is not None and (stored := lfs_object_path(repo, new)) and not change.moved_from:
        found += scanner.content(path, new)
        new, *olds = (_behind_pointer(repo, content) for content in contents)
        if not os.path.isfile(stored):
            found.append(unscanned(path, "its LFS object is not in this repository", WARN))
            return found + (scanner.path(path, None) if not olds else [])
    if not olds and not change.is_link and not (change.moved_from and scanner.path(change.moved_from, new)):
        found += scanner.path(path, new)
    if change.moved_from or change.blob in change.olds:
        return found
    if new is None:
        return [*found, unscanned(path, _MISSING.format("file's content"))]
    known = [old for old in olds if old is not None]
    added = added_to_file(scanner, path, new, known, not change.commit, spans)
    if added and None in olds:
        added.append(unscanned(path, _MISSING.format("file's earlier version"), WARN))
    return found + added


def _behind_pointer(repo: Repository, content: Content | None) -> Content | None:
    stored = None if content is None else lfs_object_path(repo, content)
    if stored is None:
        return content
    return file_content(stored) if os.path.isfile(stored) else None


def added_to_file(
    scanner: Scanner,
    path: str,
    new: Content,
    olds: Sequence[Content],
    uncommitted: bool = True,
    spans: list[Span] | None = None,
) -> list[Sighting]:
    """The sightings on lines that a file's new version adds to its old ones. `spans` narrows the search."""
    if spans is not None and isinstance(new, bytes):
        found = bounded(scanner.text(path, new, spans))
    else:
        found = scanner.content(path, new, olds[0] if olds else None)
    if uncommitted and isinstance(new, bytes) and _MARKER in new:
        found += bounded(locate(path, new, _markers_as_values(new)))
    if found and olds:
        from shield.guard.novelty import added_in_file

        return added_in_file(scanner, path, found, new, olds)
    return found


def _markers_as_values(text: bytes) -> Iterator[Match]:
    """Redaction markers that stand where a value belongs: a redacted copy was written back."""
    import re

    for found in re.finditer(rb"""[=:][ \t]{0,8}["']?(\[REDACTED:[\w.-]{1,200}\])(?:["',;@\r\n]|\Z)""", text):
        yield Match(
            REDACTION_MARKER, WARN, *found.span(1), found[1], "restore the real value or its reference"
        )


def _secrets_in_names(scanner: Scanner, changes: Sequence[Change]) -> list[Sighting]:
    names = b"\n".join(os.fsencode(change.path).replace(b"\n", b" ") for change in changes)
    return [
        Sighting(found.rule, BLOCK, change.path, change.commit, "in the file's name", found.value)
        for found in scanner.text("", names, [(0, len(names))])
        if found.level == BLOCK and (change := changes[(found.line or 1) - 1])
    ]


def _guard_changes(repo: Repository, changes: Sequence[Change]) -> Iterator[Sighting]:
    for change, contents in with_contents(repo, [c for c in changes if c.path.lower() in GUARD_FILES]):
        new, *olds = (held(change.path, content) or b"" for content in contents)
        if new not in olds:
            yield Sighting(GUARD_CHANGE, BLOCK, change.path, change.commit, value=new, earlier=tuple(olds))
