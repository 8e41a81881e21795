"""Which policy a check goes by, and whose exceptions it honours."""

from __future__ import annotations

import os

from shield import places
from shield.errors import PolicyError
from shield.git.objects import read_small
from shield.guard.sighting import OLD_PRAGMA
from shield.model import GUARD_CHANGE
from shield.policy import approvals
from shield.policy.load import load_policy, policy_with, read_settings_file, tighten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from shield.git.repository import Repository
    from shield.guard.sighting import Sighting
    from shield.policy.allowlist import Entry
    from shield.policy.schema import Policy

    Entries = dict[str, Entry]


class Terms:
    """A person's terms: the work tree's policy, and every exception at hand."""

    def __init__(self, policy: Policy, root: str | None, committed: Callable[[], Entries] = dict) -> None:
        self.policy = policy
        self._root = root
        self._committed = committed

    def entries(self, brought: Sequence[Sighting]) -> Entries:
        """The allowlist entries that count. `brought` are the scanned commits' allowlists, oldest first."""
        path = os.path.join(self._root, places.ALLOWLIST) if self._root else ""
        return _entries_in(brought) | self._committed() | _parse(read_settings_file(path), path)

    def refuses_pragma(self, sighting: Sighting, fingerprint: str) -> str:
        """Why the pragma on a sighting has no effect. Empty if it has."""
        return "" if self.policy.exceptions.pragmas else "policy has switched pragmas off"

    def may_change(self, change: Sighting) -> bool:
        """Whether a change to one of the guard's files may be committed."""
        return True


class Standing:
    """The commits that an agent's work builds on, and that a person or the remote already accepted."""

    def __init__(self, bases: Sequence[str], tips: Sequence[str] = ()) -> None:
        self.bases = bases
        self.tips = tips

    def further_bases(self) -> Sequence[str]:
        """More accepted commits, which take longer to find."""
        return ()

    def accepts(self, commit: str | None) -> bool:
        return False


class AgentTerms(Terms):
    """An agent's terms: only what it builds on, and what a person approved, can loosen the guard."""

    def __init__(self, repo: Repository, standing: Standing) -> None:
        self._repo = repo
        self._standing = standing
        self._approvals = approvals.Approvals(repo.common_dir)
        super().__init__(self._trusted_policy(), repo.root, lambda: committed_entries(repo, standing.tips))

    def _trusted_policy(self) -> Policy:
        def policies(commits: Sequence[str]) -> list[bytes]:
            return [_same_endings(data) for data in files_at(self._repo, commits, places.REPOSITORY_POLICY)]

        path = os.path.join(self._repo.root, places.REPOSITORY_POLICY)
        present = _same_endings(read_settings_file(path))
        accepted = policies(self._standing.bases)
        if present not in accepted:
            accepted = policies(self._standing.further_bases()) + accepted or [b""]
            for content in (present, *policies(self._standing.tips)):
                if content in accepted or self._is_approved(places.REPOSITORY_POLICY, content):
                    break
            else:
                content = accepted[0]
            if content != present:
                return tighten(policy_with(content), load_policy(self._repo.root))
        return load_policy(self._repo.root)

    def _is_approved(self, path: str, content: bytes) -> bool:
        return change_fingerprint(path, content) in self._approvals.of(approvals.CHANGE)

    def entries(self, brought: Sequence[Sighting]) -> Entries:
        bases = [*self._standing.bases, *self._standing.further_bases()]
        inherited = _entries_in([change for change in brought if self._standing.accepts(change.commit)])
        inherited |= committed_entries(self._repo, bases)
        granted = self._approvals.of(approvals.ENTRY)
        return {
            key: entry if entry.grant in granted else inherited[key]
            for key, entry in super().entries(brought).items()
            if entry.grant in granted or key in inherited
        }

    def refuses_pragma(self, sighting: Sighting, fingerprint: str) -> str:
        known = sighting.pragma == OLD_PRAGMA or fingerprint in self._approvals.of(approvals.PRAGMA)
        if known or self._standing.accepts(sighting.commit):
            return super().refuses_pragma(sighting, fingerprint)
        return "a pragma that an agent adds has no effect"

    def may_change(self, change: Sighting) -> bool:
        if change.path == places.ALLOWLIST and new_grants(change) <= self._approvals.of(approvals.ENTRY):
            return True
        return self._is_approved(change.path, change.value) or self._standing.accepts(change.commit)


class IncomingTerms(Terms):
    """A server's or CI job's terms. It cannot tell who wrote an exception, so it goes by where one stands."""

    def __init__(self, terms: Terms, protected: Callable[[], Entries], mode: str) -> None:
        super().__init__(terms.policy, None)
        self._terms = terms
        self._protected = protected
        self._mode = mode
        if mode == "none":
            self.policy.exceptions.allowlist = False

    def entries(self, brought: Sequence[Sighting]) -> Entries:
        return self._protected() | (self._terms.entries(brought) if self._mode == "pushed" else {})

    def refuses_pragma(self, sighting: Sighting, fingerprint: str) -> str:
        if self._mode == "pushed" or (self._mode == "protected" and sighting.pragma == OLD_PRAGMA):
            return self._terms.refuses_pragma(sighting, fingerprint)
        return "new pragmas are not honoured here"


def local_terms(repo: Repository, agent: str | None, standing: Standing) -> Terms:
    if agent:
        return AgentTerms(repo, standing)
    root = None if repo.bare else repo.root
    return Terms(load_policy(root), root, lambda: committed_entries(repo, standing.tips))


def files_at(repo: Repository, commits: Sequence[str], path: str) -> Iterable[bytes | None]:
    return read_small(repo, [f"{commit}:{path}" for commit in commits])


def committed_entries(repo: Repository, commits: Sequence[str]) -> Entries:
    versions = dict.fromkeys(files_at(repo, commits, places.ALLOWLIST))
    return {key: entry for data in versions for key, entry in _parse(data).items()}


def _parse(data: bytes | None, name: str = places.ALLOWLIST) -> Entries:
    if not data:
        return {}
    from shield.policy.allowlist import parse_allowlist

    return parse_allowlist(data, name)


def _entries_in(changes: Sequence[Sighting]) -> Entries:
    return {key: entry for change in changes for key, entry in _past_entries(change.value).items()}


def _past_entries(data: bytes) -> Entries:
    """An earlier allowlist's entries. One that was broken, and has been mended since, grants nothing."""
    try:
        return _parse(data)
    except PolicyError:
        return {}


def new_grants(change: Sighting) -> set[str]:
    """What a change to the allowlist permits that its parents did not."""
    parse = _past_entries if change.commit else _parse
    before = {entry.grant for data in change.earlier for entry in _past_entries(data).values()}
    return {entry.grant for entry in parse(change.value).values()} - before


def change_fingerprint(path: str, content: bytes) -> str:
    from hashlib import sha512

    from shield.policy.fingerprint import fingerprint

    return fingerprint(GUARD_CHANGE, path, sha512(_same_endings(content)).hexdigest().encode())


def _same_endings(content: bytes | None) -> bytes:
    return (content or b"").replace(b"\r\n", b"\n")
