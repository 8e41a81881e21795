"""`shield hook EVENT`: what each git hook does with its verdict."""

from __future__ import annotations

import os
import sys

from shield.actor import agent_name
from shield.errors import BLOCKED, CLEAN, ShieldError
from shield.git.repository import Repository

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.git.history import RefUpdate
    from shield.model import Verdict

# Set by `shield doctor`. A probed hook keeps no record and never passes, so this is no way round the guard.
PROBE = "SHIELD_PROBE"
# A hard link to an index that pre-commit found clean. git replaces the index to change it, so while the two
# are one file, the launcher of prepare-commit-msg need not start Python.
CLEAN_MARK = "shield-clean-index"


def main(args: list[str]) -> int:
    events = {
        "pre-commit": _pre_commit,
        "prepare-commit-msg": _prepare_commit_msg,
        "pre-push": _pre_push,
        "pre-receive": _pre_receive,
    }
    if not args or args[0] not in events:
        raise ShieldError(f"expected a hook's name: {', '.join(events)}")
    code = events[args[0]](args[1:])
    return code or (BLOCKED if os.environ.get(PROBE) else CLEAN)


def _pre_commit(args: list[str]) -> int:
    index = os.environ.get("GIT_INDEX_FILE", "")
    mark = os.path.join(os.path.dirname(index), CLEAN_MARK)
    draft = f"{mark}.{os.getpid()}"
    # Linked before the scan, so that an index which changes meanwhile is not taken for clean.
    linked = bool(index) and _link(index, draft)
    try:
        verdict = _check_commit(agent_name(), skipped=False)
        if linked and verdict.exit_code == CLEAN and not os.environ.get(PROBE):
            os.replace(draft, f"{mark}-for-a-person" if verdict.overridden else mark)
        return verdict.exit_code
    finally:
        if linked and os.path.lexists(draft):
            os.unlink(draft)


def _link(source: str, link: str) -> bool:
    try:
        os.link(source, link)
    except OSError:
        return False  # no hard links here: the commit is scanned twice
    return True


def _prepare_commit_msg(args: list[str]) -> int:
    """Runs even when pre-commit did not: under `--no-verify`, and for merges, picks and rebases."""
    agent = agent_name()
    # A rebase never runs pre-commit, so what is typed to resolve its conflict was not overridden by anyone.
    skipped = not agent and not os.environ.get("GIT_REFLOG_ACTION", "").startswith(("rebase", "pull"))
    try:
        return _check_commit(agent, skipped).exit_code
    except Exception as error:
        from shield.errors import explain
        from shield.policy.load import organisation_policy
        from shield.terminal import complain

        if not skipped or not organisation_policy().exceptions.manual_override:
            raise
        complain(f"warning: this commit was not checked: {explain(error)}")
        return CLEAN


def _check_commit(agent: str | None, skipped: bool) -> Verdict:
    from shield.guard.commit import examine_commit

    repo = Repository.of_hook()
    verdict, sightings = examine_commit(repo, agent)
    if (
        _conclude(repo, verdict, overridden=skipped and verdict.may_override) == CLEAN
        and sightings
        and not agent
    ):
        from shield.guard.granting import approve_committed

        approve_committed(repo, verdict, sightings)
    return verdict


def _pre_push(args: list[str]) -> int:
    from shield.git.history import RefUpdate
    from shield.guard.push import check_push

    repo = Repository.of_hook()
    # The local ref is as the user typed it, and may hold spaces.
    updates = [RefUpdate(ref, new, old) for _, new, ref, old in _input_lines(4)]
    if not args and "PRE_COMMIT_REMOTE_NAME" in os.environ:
        args, updates = [os.environ["PRE_COMMIT_REMOTE_NAME"]], _framework_update(repo)
    if not args:
        raise ShieldError("pre-push needs the arguments and the input that git gives it")
    return _conclude(repo, check_push(repo, args[0], updates, agent_name()))


def _framework_update(repo: Repository) -> list[RefUpdate]:
    """The pre-commit framework keeps the hook's input to itself, and tells of one ref only."""
    from shield.git.history import RefUpdate

    new = os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD"
    return [RefUpdate("", repo.resolve(new) or new, os.environ.get("PRE_COMMIT_FROM_REF", ""))]


def _pre_receive(args: list[str]) -> int:
    from shield.git.history import RefUpdate
    from shield.guard.receive import check_receive

    repo = Repository.of_hook()
    return _conclude(
        repo, check_receive(repo, [RefUpdate(ref, new, old) for old, new, ref in _input_lines(3)])
    )


def _input_lines(count: int) -> list[list[str]]:
    lines = [
        os.fsdecode(line).rsplit(" ", count - 1) for line in sys.stdin.buffer.read().splitlines() if line
    ]
    if any(len(words) != count for words in lines):
        raise ShieldError("the hook's input is not the list of refs that git gives")
    return lines


def _conclude(repo: Repository, verdict: Verdict, overridden: bool = False) -> int:
    """Record and report a verdict, and give the hook's exit code."""
    if not verdict.findings and not verdict.excused:
        return CLEAN
    from shield import terminal
    from shield.guard.trail import record_verdict
    from shield.report.text import render

    verdict.overridden = bool(verdict.blocking) and (overridden or verdict.only_warns)
    if not os.environ.get(PROBE):
        record_verdict(repo.root, verdict)
    terminal.write(sys.stderr, render(verdict, terminal.wants_colour(sys.stderr)))
    return verdict.exit_code
