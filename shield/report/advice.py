"""The next step after a finding. An agent is never shown a way round the guard."""

from __future__ import annotations

from shield.model import GUARD_CHANGE, UNSCANNED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from shield.model import Finding, Verdict

_REMOVE = "take the secret out and read it from an environment variable or a secret store"
_MOST_NAMED = 5


def next_steps(verdict: Verdict) -> list[str]:
    if not verdict.blocking:
        doubtful = any(finding.rule != UNSCANNED for finding in verdict.findings)
        return [f"Warnings do not block. If one is real, {_REMOVE}."] if doubtful else []
    if verdict.overridden:
        return list(_after_override(verdict))
    return [*_fixes(verdict), _if_mistaken(verdict)]


def _fixes(verdict: Verdict) -> Iterator[str]:
    unread = [finding for finding in verdict.blocking if finding.rule == UNSCANNED]
    settings = [finding for finding in verdict.blocking if finding.rule == GUARD_CHANGE]
    secrets = [finding for finding in verdict.blocking if finding.rule not in (UNSCANNED, GUARD_CHANGE)]
    committed = verdict.operation in ("push", "receive", "range")
    if settings:
        yield "Only a person may change the guard's settings: leave that file out" + (
            " of the commit (`git restore --staged FILE`)." if verdict.operation == "commit" else "."
        )
    if unread:
        yield "What Shield cannot read, it cannot pass: mend the cause, or leave the file out."
    if secrets and committed:
        yield from _rewrite(secrets)
    elif secrets:
        if any(finding.line is not None for finding in secrets):
            again = ", then `git add` the file and commit again" if verdict.operation == "commit" else ""
            yield f"Next: {_REMOVE}{again}."
        if any(finding.line is None for finding in secrets):
            unstage = "unstage it (`git rm --cached FILE`) and " if verdict.operation == "commit" else ""
            yield f"For a sensitive file: {unstage}list it in .gitignore."


def _rewrite(secrets: list[Finding]) -> Iterator[str]:
    in_commits = (finding for finding in secrets if not finding.path.startswith("<tag"))
    commits = list(dict.fromkeys(finding.commit[:12] for finding in in_commits if finding.commit))
    if commits:
        named = ", ".join(commits[:_MOST_NAMED]) + (" and more" if len(commits) > _MOST_NAMED else "")
        yield (
            f"Next: rewrite commit {named} so that it never holds the secret; a later commit that "
            "removes it is not enough. "
            f"Use `git commit --amend` for the newest commit, else `git rebase -i {commits[0]}^` "
            "(`--root` for the first)."
        )
    if any(not finding.commit or finding.path.startswith("<tag") for finding in secrets):
        yield "Next: delete the tag (`git tag -d NAME`) and make it again without the secret."
    yield "Rotate the key if it ever left this machine."


def _allow_command(verdict: Verdict) -> str:
    fingerprints = {finding.fingerprint for finding in verdict.blocking}
    return f"`shield allow {fingerprints.pop() if len(fingerprints) == 1 else 'FINGERPRINT'} --reason TEXT`"


def _if_mistaken(verdict: Verdict) -> str:
    if verdict.agent:
        return "If this is a mistake, do not disguise the value: stop and show this message to a person."
    ways = []
    if verdict.may_allow:
        who = "a person can accept it with" if verdict.operation == "receive" else "accept it with"
        ways.append(f"{who} {_allow_command(verdict)} and commit the entry")
    if verdict.may_override and verdict.operation in ("commit", "push"):
        ways.append(f"override once with `git {verdict.operation} --no-verify`")
    return f"If it is no secret, {', or '.join(ways) or 'tell whoever keeps the policy'}."


def _after_override(verdict: Verdict) -> Iterator[str]:
    yield f"If it is real, {_REMOVE}, and rewrite the commit before it is pushed."
    later = "An agent's push" if verdict.only_warns else "The next push"
    lasting = f"; to make the exception last, run {_allow_command(verdict)}" if verdict.may_allow else ""
    yield f"{later} will be blocked{lasting}."
