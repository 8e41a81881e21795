"""What a run of commits and tags adds, their messages included."""

from __future__ import annotations

from shield.errors import GitError
from shield.git.changes import commit_revisions, tree_revision
from shield.git.objects import MAX_HELD, read_objects
from shield.guard.changes import scan_revisions
from shield.guard.parallel import scan_in_batches
from shield.guard.screening import screened
from shield.guard.sighting import unscanned

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from shield.git.history import Selection
    from shield.git.objects import Content
    from shield.git.repository import Repository
    from shield.guard.scanner import Scanner
    from shield.guard.sighting import Sighting

_COMMITS_PER_BATCH = (48, 1500)
_PEOPLE = (b"author ", b"committer ", b"tagger ")


def scan_selection(repo: Repository, scanner: Scanner, selection: Selection) -> list[Sighting]:
    def scan_commits(commits: Sequence[str]) -> list[Sighting]:
        messages = read_objects(repo, commits)
        found = scan_revisions(repo, scanner, commit_revisions(repo, commits))
        return found + list(_scan_messages(scanner, "commit", commits, messages))

    found = scan_in_batches(scan_commits, selection.commits, _COMMITS_PER_BATCH, "commits")
    if found:  # oldest first: rewriting starts there
        age = {commit: position for position, commit in enumerate(selection.commits)}
        found.sort(key=lambda sighting: -age.get(sighting.commit or "", -1))
    found += _scan_messages(scanner, "tag", selection.tags, read_objects(repo, selection.tags))
    for kind, object_id in selection.others:
        if kind == "tree":
            found += scan_revisions(repo, scanner, [tree_revision(repo, object_id)])
        else:
            name, content = f"<blob {object_id[:12]}>", next(read_objects(repo, [object_id]))
            found += [unscanned(name, "it is missing")] if content is None else scanner.content(name, content)
    return found


def _scan_messages(
    scanner: Scanner, kind: str, ids: Sequence[str], contents: Iterator[Content | None]
) -> Iterator[Sighting]:
    items = (_for_screening(kind, *pair) for pair in zip(ids, contents, strict=True))
    for (object_id, content), _ in screened(scanner.detector, items):
        if callable(content):
            found = scanner.content(f"<{kind} message>", content)
        else:
            header, _, message = content.partition(b"\n\n")
            people = b"\n".join(line for line in header.split(b"\n") if line.startswith(_PEOPLE))
            found = scanner.content(f"<{kind} message>", message)
            found += scanner.content(f"<{kind} message author>", people)
        for sighting in found:
            sighting.commit = object_id
            yield sighting


def _for_screening(
    kind: str, object_id: str, content: Content | None
) -> tuple[tuple[str, Content], list[bytes] | None, int]:
    if content is None:
        raise GitError(f"{kind} {object_id} is missing from the repository")
    if callable(content) or b"\0" in content:
        return (object_id, content), None, MAX_HELD
    return (object_id, content), [content], len(content)
