"""Which sightings a change really adds.

A line is added if the file has more copies of it than its parents do together, and the same commit did not
take it out of another file. That one rule covers edits, moves, line endings and merges.
"""

from __future__ import annotations

from collections import Counter

from shield.detect.unpack import is_plain, unpack
from shield.git.changes import with_contents
from shield.git.objects import chunks_of
from shield.guard.lines import line_hashes
from shield.guard.sighting import NEW_PRAGMA, OLD_PRAGMA
from shield.model import WARN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from shield.git.changes import Revision
    from shield.git.objects import Content
    from shield.git.repository import Repository
    from shield.guard.scanner import Scanner
    from shield.guard.sighting import Sighting

    Identity = tuple[int, ...]
    # The sightings on each copy of the same line or lines.
    Copies = dict[Identity, dict[tuple[str, int | None], list[Sighting]]]

# Each costs a search of the old file.
_MOST_RECALLED = 200


def added_in_file(
    scanner: Scanner, path: str, found: list[Sighting], new: Content, olds: Sequence[Content]
) -> list[Sighting]:
    """Those of a file's sightings that its earlier versions do not account for."""
    # A doubtful value that the file already held is no news on another line.
    doubtful = [s.value for s in found if s.level == WARN and s.value][:_MOST_RECALLED]
    familiar = {value for value in doubtful for held in olds if isinstance(held, bytes) and value in held}
    found = [s for s in found if s.level != WARN or s.pragma or s.value not in familiar]
    if not found:
        return []
    copies = _copies(found)
    had = _count(copies, olds)
    has = _count(copies, [new]) if any(had.values()) else had
    old: set[int] = set()
    added_lines: set[int] | None = None
    for identity, places in copies.items():
        unexplained = max(has[identity] - had[identity], 0)
        if not had[identity] or unexplained >= len(places):
            continue
        if unexplained and added_lines is None:
            added_lines = _added_line_numbers(olds[0], new)
        likeliest_last = sorted(places, key=lambda place: place[1] in (added_lines or ()))
        old.update(id(s) for place in likeliest_last[: len(places) - unexplained] for s in places[place])
    kept = [sighting for sighting in found if id(sighting) not in old]
    # Inside an archive, a member's path or a part that cannot be read is not news if it was so before.
    if any(s.pragma or not s.identity for s in kept):
        before = [sighting for content in olds for sighting in scanner.content(path, content)]
        excused = {sighting.value for sighting in before if sighting.pragma}
        members = {(s.rule, s.path) for s in before if not s.identity and not s.why}
        kept = [s for s in kept if (s.rule, s.path) not in members]
        for sighting in kept:
            if sighting.pragma == NEW_PRAGMA and sighting.value in excused:
                sighting.pragma = OLD_PRAGMA
    return kept


def not_moved(repo: Repository, revision: Revision, found: list[Sighting]) -> list[Sighting]:
    """Those of a commit's sightings whose lines it did not take from another file."""
    copies = _copies(found)
    if not copies:
        return found
    # No donor: a file that was moved whole, or the only file that has sightings.
    spent = {change.moved_from for change in revision.changes}
    if len(paths := {sighting.path for sighting in found}) == 1:
        spent |= paths
    donors = [c for c in revision.against_each_parent() if c.olds and c.path not in spent]
    removed: Counter[Identity] = Counter()
    for _change, (new, old, *_) in with_contents(repo, donors):
        if old is not None and new is not None and (had := +_count(copies, [old])):
            removed += had - _count(had, [new])
    moved = {
        id(s) for key, count in removed.items() for place in [*copies[key].values()][:count] for s in place
    }
    return [sighting for sighting in found if id(sighting) not in moved]


def _copies(sightings: Iterable[Sighting]) -> Copies:
    copies: Copies = {}
    for sighting in sightings:
        if sighting.identity:
            places = copies.setdefault(sighting.identity, {})
            places.setdefault((sighting.path, sighting.line), []).append(sighting)
    return copies


def _count(identities: Iterable[Identity], contents: Iterable[Content]) -> Counter[Identity]:
    """How many whole copies of each group of lines the contents hold."""
    wanted = {line for identity in identities for line in identity}
    lines: Counter[int] = Counter()
    for content in contents:
        if isinstance(content, bytes) and is_plain(content):
            texts: Iterable[Iterable[bytes]] = [chunks_of(content)]
        else:
            texts = (part.chunks for part in unpack("", chunks_of(content)))
        for chunks in texts:
            lines.update(filter(wanted.__contains__, line_hashes(chunks)))
    return Counter({key: min(lines[line] for line in key) for key in identities} if lines else {})


def _added_line_numbers(old: Content, new: Content) -> set[int]:
    """A real diff, to tell which of several equal lines is the new one."""
    if callable(old) or callable(new):
        return set()
    from pygit2 import Patch
    from pygit2.enums import DiffOption

    flags = DiffOption.FORCE_TEXT | DiffOption.IGNORE_WHITESPACE
    hunks = Patch.create_from(old, new, flag=flags, context_lines=0).hunks
    return {line for hunk in hunks for line in range(hunk.new_start, hunk.new_start + hunk.new_lines)}
