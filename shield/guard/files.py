"""The check of whole files, folders and standard input."""

from __future__ import annotations

import os
import sys

from shield.errors import ShieldError
from shield.git.objects import CHUNK, file_content
from shield.git.repository import find_root
from shield.guard.parallel import scan_in_batches
from shield.guard.scanner import Scanner, bounded
from shield.guard.sighting import unscanned
from shield.guard.terms import Terms
from shield.guard.verdicts import decide
from shield.model import Verdict
from shield.policy.load import load_policy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from shield.guard.sighting import Sighting

STANDARD_INPUT = "-"
_FILES_PER_BATCH = (24, 200)


class Target:
    """A file to scan. Rules and exceptions go by `name`: its path in its repository, if it has one."""

    __slots__ = ("path", "name", "problem")

    def __init__(self, path: str, name: str, problem: str = "") -> None:
        self.path = path
        self.name = name
        self.problem = problem


def check_files(paths: Sequence[str], agent: str | None = None, everything: bool = False) -> Verdict:
    """Judge each file by the policy of the repository that it lies in. `everything` skips nothing."""
    by_root: dict[str | None, list[str]] = {}
    for path in dict.fromkeys(paths):
        if path != STANDARD_INPUT and not os.path.exists(path):
            raise ShieldError(f"{path}: no such file or folder")
        by_root.setdefault(find_root("." if path == STANDARD_INPUT else _located(path)), []).append(path)
    verdict = Verdict("files", agent)
    left_out: dict[str, int] = {}
    for root, arguments in by_root.items():
        terms = Terms(load_policy(root), root)
        scanner = Scanner(terms.policy)
        skipped = None if everything else terms.policy.scan.skip_folders
        for targets in _without_clashes(
            [t for path in arguments for t in list_targets(path, root, skipped, left_out)]
        ):
            part = decide("files", agent, scan_targets(scanner, targets), terms)
            _show_as_reached(part, targets)
            verdict.findings += part.findings
            verdict.excused += part.excused
            verdict.may_allow = part.may_allow and root is not None
    if left_out:
        kinds = ", ".join(f"{kind} ({count})" for kind, count in sorted(left_out.items()))
        verdict.notes.append(f"skipped: {kinds}. --no-ignore reads ignored files and folders too")
    return verdict


def _located(path: str) -> str:
    """The absolute path with links resolved, except a link to a file: that goes by its own name."""
    if os.path.isdir(path):
        return os.path.realpath(path)
    folder, name = os.path.split(path)
    return os.path.join(os.path.realpath(folder), name)


def list_targets(
    path: str, root: str | None, skipped: Sequence[str] | None, left_out: dict[str, int]
) -> list[Target]:
    if path == STANDARD_INPUT:
        return [Target(path, path)]
    name = _name_of(_located(path), root)
    if not os.path.isdir(path):
        return [Target(path, name)]
    from shield.guard.walk import Listing

    listing = Listing(path, [".git"] if skipped is None else skipped, skipped is not None, root is not None)
    for kind, count in listing.left_out.items():
        left_out[kind] = left_out.get(kind, 0) + count
    reached = "" if os.path.normpath(path) == "." else os.path.join(path.removeprefix("./"), "")
    name = f"{name}/" if name else ""
    found = [Target(reached + file, name + file) for file in listing.files]
    return found + [Target(reached + folder, name + folder, why) for folder, why in listing.unreadable]


def _name_of(located: str, root: str | None) -> str:
    """Folders above the repository, or above where the user stands, say nothing about a file."""
    top = os.path.join(root or os.getcwd(), "")
    if os.path.join(located, "").startswith(top):
        return located[len(top) :].replace(os.sep, "/")
    folder, file = (located, "") if os.path.isdir(located) else os.path.split(located)
    parent = os.path.basename(folder)
    telling = parent.startswith(".") or parent.lower() in ("secrets", "credentials")
    return "/".join(filter(None, (parent if telling else "", file)))


def _without_clashes(targets: list[Target]) -> list[list[Target]]:
    """Groups in which no two files have one name, as files from different folders can."""
    groups: list[dict[str, Target]] = []
    uses: dict[str, int] = {}
    for target in {target.path: target for target in targets}.values():
        use = uses[target.name] = uses.get(target.name, -1) + 1
        if use == len(groups):
            groups.append({})
        groups[use][target.name] = target
    return [list(group.values()) for group in groups]


def scan_targets(scanner: Scanner, targets: Sequence[Target]) -> list[Sighting]:
    def scan(batch: Sequence[Target]) -> list[Sighting]:
        return bounded(sighting for target in batch for sighting in _scan_target(scanner, target))

    return scan_in_batches(scan, targets, _FILES_PER_BATCH, "files")


def _scan_target(scanner: Scanner, target: Target) -> Iterator[Sighting]:
    if target.problem:
        yield unscanned(target.name, target.problem)
    elif target.path == STANDARD_INPUT:
        yield from scanner.content(target.name, lambda: iter(lambda: sys.stdin.buffer.read(CHUNK), b""))
    else:
        try:
            content = file_content(target.path)
            if isinstance(content, bytes) or os.path.isfile(target.path):  # a pipe can be read only once
                yield from scanner.path(target.name, content)
            yield from scanner.content(target.name, content)
        except OSError as error:
            yield unscanned(target.name, error.strerror or "cannot be read")


def _show_as_reached(verdict: Verdict, targets: Sequence[Target]) -> None:
    reached = {target.name: target.path for target in targets}
    for finding in (*verdict.findings, *(finding for finding, _ in verdict.excused)):
        name = finding.path
        while name not in reached and "!" in name:  # a member of an archive
            name = name.rpartition("!")[0]
        finding.path = reached.get(name, name) + finding.path[len(name) :]
