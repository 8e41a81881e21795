"""Finding again what a repository holds, for granting exceptions and for pruning them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from datetime import date

from shield import audit, places
from shield.errors import ShieldError
from shield.git.changes import Revision, empty_tree, index_changes
from shield.git.history import select
from shield.git.repository import Repository
from shield.guard import granting
from shield.guard.changes import GUARD_FILES, scan_revisions
from shield.guard.commit import examine_commit
from shield.guard.files import list_targets, scan_targets
from shield.guard.history import scan_selection
from shield.guard.masking import Masker, fingerprint_of
from shield.guard.scanner import Scanner
from shield.guard.sighting import Sighting
from shield.guard.terms import Terms
from shield.guard.trail import record
from shield.guard.verdicts import decide
from shield.model import BLOCK, GUARD_CHANGE, Finding
from shield.policy.allowlist import Entry, read_allowlist
from shield.policy.load import load_policy, read_settings_file


class Survey:
    def __init__(self, repo: Repository) -> None:
        if repo.bare:
            raise ShieldError("exceptions are kept in a work tree, and this repository has none")
        self._repo = repo
        self._scanner = Scanner(load_policy(repo.root))

    def allow(self, fingerprint: str, reason: str, expires: date | None) -> Finding:
        """Accept the finding that has this fingerprint, wherever it is."""
        repo = self._repo
        sighting = next((s for s in self._everything() if fingerprint_of(s) == fingerprint), None)
        finding = Masker(self._scanner.detector, []).finding(sighting) if sighting else _logged(fingerprint)
        if sighting and sighting.rule == GUARD_CHANGE:
            granting.approve_changes(repo, [sighting])
            record(
                "allow", repo.root, None, "allow", [finding], Masker(self._scanner.detector, []).text(reason)
            )
        else:
            granting.allow(repo, [finding], reason, expires)
        return finding

    def existing_findings(self) -> list[Finding]:
        """What the tracked files and the history hold that no exception covers yet."""
        terms = Terms(self._scanner.policy, self._repo.root)
        sightings = [*self._tracked(), *self._history("--branches", "--tags")]
        return decide("files", None, sightings, terms).findings

    def entries_with_state(self) -> list[tuple[Entry, str]]:
        """Each allowlist entry as "live", "expired" or "stale": no file holds its finding any more."""
        entries = read_allowlist(self._repo.root).values()
        present = {fingerprint_of(s) for s in (*self._tracked(), *self._work_tree())} if entries else set()
        if any(entry.fingerprint not in present for entry in entries):
            # A message cannot be edited away, and a commit that is not pushed yet will still be judged.
            messages = (s for s in self._history("--branches", "--tags") if s.path.startswith("<"))
            unpushed = self._history("--branches", unpushed=True) if self._has_remote() else []
            present.update(map(fingerprint_of, (*messages, *unpushed)))
        return [
            (e, "expired" if e.expired else "live" if e.fingerprint in present else "stale") for e in entries
        ]

    def _everything(self) -> Iterator[Sighting]:
        """Likeliest and cheapest first."""
        yield from examine_commit(self._repo, None)[1]
        for name in GUARD_FILES:
            content = read_settings_file(os.path.join(self._repo.root, name))
            yield Sighting(GUARD_CHANGE, BLOCK, name, value=content or b"")
        yield from self._history("--branches", unpushed=True)
        yield from self._work_tree()
        yield from self._tracked()
        yield from self._history("--all")

    def _tracked(self) -> list[Sighting]:
        whole_index = Revision(None, index_changes(self._repo, empty_tree(self._repo)), list)
        return scan_revisions(self._repo, self._scanner, [whole_index])

    def _work_tree(self) -> list[Sighting]:
        root, skipped = self._repo.root, [*self._scanner.policy.scan.skip_folders, places.ALLOWLIST_FOLDER]
        return scan_targets(self._scanner, list_targets(root, root, skipped, {}))

    def _history(self, *refs: str, unpushed: bool = False) -> list[Sighting]:
        wanted = self._repo.lines("rev-parse", *refs) + list(filter(None, [self._repo.resolve("HEAD")]))
        selection = select(self._repo, wanted, [], ["--remotes"] if unpushed else [])
        return scan_selection(self._repo, self._scanner, selection)

    def _has_remote(self) -> bool:
        return bool(self._repo.run("rev-parse", "--remotes"))


def _logged(fingerprint: str) -> Finding:
    """A finding that never reached the repository, such as an edit that the gate refused."""
    for event in audit.read(lambda path, line: None):
        for seen in event.get("findings", ()):
            if seen.get("fingerprint") == fingerprint and seen["rule"] != GUARD_CHANGE:
                return Finding(seen["rule"], BLOCK, seen["path"], seen["line"], seen["commit"], fingerprint)
    raise ShieldError(
        f"no finding in this repository has the fingerprint {fingerprint}; `shield scan` prints them"
    )
