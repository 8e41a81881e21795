"""Scanning the files that entries name: other scanners' entries hold no value to make a fingerprint of."""

from __future__ import annotations

import os
import posixpath
from typing import TYPE_CHECKING

from shield.git.objects import file_content, read_objects
from shield.git.repository import Repository
from shield.guard.scanner import Scanner
from shield.guard.sighting import Sighting
from shield.migrate.sources import lies_within
from shield.model import UNSCANNED

if TYPE_CHECKING:
    from shield.git.objects import Content


class Rescan:
    def __init__(self, repo: Repository, scanner: Scanner) -> None:
        self.repo = repo
        self.scanner = scanner
        self._seen: dict[tuple[str, str | None], list[Sighting] | None] = {}

    def sightings(self, path: str, commit: str | None = None) -> list[Sighting] | None:
        """What a file or archive member holds in a commit or in the work tree. None if it is not there."""
        file = path
        while (found := self._in_file(file, commit)) is None and "!" in file:
            file = file.rpartition("!")[0]
        return found and [sighting for sighting in found if sighting.path == path]

    def with_paths(self, accepted: list[Sighting]) -> list[Sighting]:
        """Add the finding for a sensitive path where all that the file holds is accepted."""
        values = {(sighting.path, sighting.value) for sighting in accepted}
        paths = []
        for path, commit in dict.fromkeys((sighting.path, sighting.commit) for sighting in accepted):
            held = self.sightings(path, commit) or []
            if all((path, sighting.value) in values for sighting in held if sighting.line):
                paths += [sighting for sighting in held if not sighting.line]
        return accepted + paths

    def _in_file(self, path: str, commit: str | None) -> list[Sighting] | None:
        if (path, commit) not in self._seen:
            content = self._content(path, commit)
            found = None
            if content is not None:
                everything = self.scanner.path(path, content) + self.scanner.content(path, content)
                found = [sighting for sighting in everything if sighting.rule != UNSCANNED]
                for sighting in found:
                    sighting.commit = commit
            self._seen[path, commit] = found
        return self._seen[path, commit]

    def _content(self, path: str, commit: str | None) -> Content | None:
        if path.startswith(("/", "../")) or "\n" in path or "\0" in path:
            return None
        if commit:
            [content] = read_objects(self.repo, [f"{commit}:{path}"])
            return content
        located = os.path.join(self.repo.root, path)
        return (
            file_content(located)
            if lies_within(self.repo.root, located) and os.path.isfile(located)
            else None
        )


def repository_path(written: str) -> str:
    """A path as git spells it, however a scanner on any system wrote it."""
    return posixpath.normpath(written.replace("\\", "/"))
