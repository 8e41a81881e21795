"""The check of what a push would send."""

from __future__ import annotations

from shield.git.history import select, select_push
from shield.guard.history import scan_selection
from shield.guard.preload import preload_scanner
from shield.guard.scanner import Scanner
from shield.guard.terms import Standing, local_terms
from shield.guard.verdicts import decide
from shield.model import Verdict
from shield.policy import approvals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from shield.git.history import RefUpdate, Selection
    from shield.git.repository import Repository


def check_push(repo: Repository, remote: str, updates: Sequence[RefUpdate], agent: str | None) -> Verdict:
    """Judge every commit and tag that the remote lacks."""
    preload_scanner()
    selection = select_push(repo, remote, updates)
    terms = local_terms(repo, agent, Published(repo, selection, selection.bases))
    if not (selection.commits or selection.tags or selection.others):
        return Verdict("push", agent)
    scanner = Scanner(terms.policy)
    return decide("push", agent, scan_selection(repo, scanner, selection), terms)


class Published(Standing):
    """Accepts the commits that some remote has, and those from before a person installed the guard."""

    def __init__(self, repo: Repository, selection: Selection, bases: Sequence[str]) -> None:
        super().__init__(bases, selection.tips)
        self._repo = repo
        self._local: Selection | None = None
        self._local_commits: set[str] = set()

    def _unpublished(self) -> Selection:
        if self._local is None:
            vouched = approvals.Approvals(self._repo.common_dir).of(approvals.COMMIT)
            self._local = select(self._repo, self.tips, [*self.bases, *vouched], ["--remotes"])
            self._local_commits = {*self._local.commits}
        return self._local

    def further_bases(self) -> Sequence[str]:
        return [*self._unpublished().bases, *(tip for tip in self.tips if self.accepts(tip))]

    def accepts(self, commit: str | None) -> bool:
        self._unpublished()
        return commit is not None and commit not in self._local_commits
