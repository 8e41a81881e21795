"""Scanning commits and pushes before they happen, since git's hooks may not run."""

from __future__ import annotations

import os

from shield import globs
from shield.gate import git_queries, marks, paths
from shield.gate.effects import APPEND, REPLACE, Refusal
from shield.gate.protections.leaks import first_secret, judge_write
from shield.gate.refusals import UNREADABLE
from shield.git.repository import Repository, find_root, start_git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from shield.gate.effects import Commit, Effects, Push, Staging
    from shield.gate.scene import Scene
    from shield.model import Verdict

SECRET_COMMIT, SECRET_PUSH = "secret-commit", "secret-push"


def check_shipments(scene: Scene, effects: Effects) -> list[str]:
    """Gives the causes that the call was checked for and is free of."""
    if rule := first_secret(scene, effects.messages):
        raise Refusal(
            SECRET_COMMIT, f"The message holds a secret ({rule}). Describe the change without the value."
        )
    folders = [shipment.folder for shipment in effects.commits] + [push.folder for push in effects.pushes]
    if not all(map(marks.is_known, folders)):
        raise Refusal(
            UNREADABLE,
            "Shield cannot tell which repository and index this would commit or push, so it cannot scan it. "
            "Run git in the work tree, or with `git -C` and a plain path.",
        )
    # The last commit in a folder has all that the line staged before it.
    for commit in {commit.folder: commit for commit in effects.commits}.values():
        _check_commit(scene, effects, commit)
    for push in effects.pushes:
        _check_push(scene, effects, push)
    return [SECRET_COMMIT] * bool(effects.commits) + [SECRET_PUSH] * bool(effects.pushes)


def _refuse_if_blocking(cause: str, verdict: Verdict | None, effects: Effects) -> None:
    if verdict and verdict.blocking:
        from shield.report.text import render

        is_compound = sum(part.label.startswith("`git ") for part in effects.parts) > 1
        note = "Nothing on this line was run. If it holds the fix, run the fix as a call of its own first."
        raise Refusal(cause, (render(verdict) + note * is_compound).rstrip())


def _check_commit(scene: Scene, effects: Effects, commit: Commit) -> None:
    from shield.guard.commit import check_commit

    root = find_root(commit.folder)
    stagings = [staging for staging in commit.stagings if find_root(staging.folder) == root]
    _check_pending_writes(scene, effects, commit, stagings)
    if not os.path.isdir(commit.folder):
        return  # the line makes the folder, so it holds only what the line writes
    stagings = [staging for staging in stagings if os.path.isdir(staging.folder)]
    if root:
        verdict = check_commit(Repository.open(commit.folder), scene.call.runtime, _pending(root, stagings))
    else:
        import tempfile

        # As in `git init && git add . && git commit`: an empty repository stands in for the new one.
        root = os.path.realpath(commit.folder)
        with tempfile.TemporaryDirectory() as empty:
            start_git([], "init", "--bare", "--quiet", "--template=", empty).read()
            pending = _pending(root, stagings, [f"--git-dir={empty}", f"--work-tree={root}"])
            verdict = check_commit(Repository(root, empty, False), scene.call.runtime, pending)
    _refuse_if_blocking(SECRET_COMMIT, verdict, effects)


def _pending(root: str, stagings: list[Staging], options: Sequence[str] = ()) -> list[str]:
    """The files whose present content the line will stage."""
    return [
        name
        for staging in stagings
        for name in git_queries.files_to_stage(staging, options)
        if not os.path.join(root, name, "").startswith(staging.gone)
    ]


def _check_pending_writes(scene: Scene, effects: Effects, commit: Commit, stagings: list[Staging]) -> None:
    """Judge what the line writes and then stages, which is not on disk yet."""
    from shield.gate.protections.sensitive import SensitiveFiles

    for write in commit.writes:
        path = paths.resolve(marks.known_part(write.path), effects.links)
        taking = [
            staging for staging in stagings if write.kind in (REPLACE, APPEND) and _covers(staging, path)
        ]
        if not taking or not any(s.ignored or not _will_be_ignored(path, s) for s in taking):
            continue
        if not any(staging.untracked for staging in taking) and not git_queries.is_tracked(path):
            continue
        if not os.path.lexists(path) and (kind := SensitiveFiles(scene).kind(path)):
            raise Refusal(
                SECRET_COMMIT,
                f"This would commit {scene.shown(path)}, which is sensitive ({kind}). Have git ignore it.",
            )
        _refuse_if_blocking(SECRET_COMMIT, judge_write(scene, write, path), effects)


def _will_be_ignored(path: str, staging: Staging) -> bool:
    name = paths.relative(path, find_root(staging.folder) or os.path.realpath(staging.folder))
    if globs.matches(staging.exclusions, name):
        return not git_queries.is_tracked(path)
    dropped = [pattern[1:] for pattern in staging.exclusions if pattern.startswith("!")]
    return not globs.matches(dropped, name) and git_queries.is_ignored(path)


def _covers(staging: Staging, path: str) -> bool:
    if not staging.pathspecs or not all(
        marks.is_known(spec) and spec[:1] != ":" for spec in staging.pathspecs
    ):
        return find_root(path) == find_root(staging.folder)
    named = [paths.resolve(os.path.join(staging.folder, spec)) for spec in staging.pathspecs]
    return any(paths.is_within(path, each) or paths.wildcard(each, path) for each in named)


def _check_push(scene: Scene, effects: Effects, push: Push) -> None:
    from shield.git.history import RefUpdate
    from shield.guard.push import check_push

    if not os.path.isdir(push.folder) or not (
        find_root(push.folder) or os.path.exists(f"{push.folder}/HEAD")
    ):
        return  # the line makes the repository, and its commits are checked as commits
    repo = Repository.open(push.folder)
    remote = push.remote if push.remote and marks.is_known(push.remote) else _default_remote(repo)
    named = {name: repo.resolve(name) for name in dict.fromkeys(_sources(repo, push, remote))}
    if None in named.values() or "HEAD" in named or push.selects or _branch(repo) in named:
        # What the line checks out or merges first goes out with it. A branch not made yet starts at HEAD.
        fresh = ["HEAD"] * (None in named.values())
        named |= {name: repo.resolve(name) for name in [*fresh, *filter(marks.is_known, push.revisions)]}
    updates = [RefUpdate(name, tip) for name, tip in named.items() if tip]
    if updates:
        _refuse_if_blocking(SECRET_PUSH, check_push(repo, remote, updates, scene.call.runtime), effects)


def _branch(repo: Repository) -> str:
    return "".join(repo.lines("branch", "--show-current"))


def _default_remote(repo: Repository) -> str:
    keys = (f"branch.{_branch(repo)}.pushRemote", "remote.pushDefault", f"branch.{_branch(repo)}.remote")
    return next(filter(None, map(repo.config, keys)), "origin")


def _sources(repo: Repository, push: Push, remote: str) -> Iterator[str]:
    """The local revisions that a push sends."""

    def refs(*patterns: str) -> list[str]:
        return repo.lines("for-each-ref", "--format=%(refname)", *patterns)

    selects, refspecs = set(push.selects), [refspec for refspec in push.refspecs if refspec != "tag"]
    if not refspecs and not selects - {"follow-tags"}:
        refspecs = git_queries.ask(repo.root, "config", "-z", "--get-all", f"remote.{remote}.push") or [
            "HEAD"
        ]
        if repo.config("push.default") == "matching":
            selects.add("all")
        if repo.config(f"remote.{remote}.mirror") == "true":
            selects.add("mirror")
    for refspec in refspecs:
        source = refspec.removeprefix("+").partition(":")[0]
        if refspec.removeprefix("+") == ":":
            selects.add("all")
        elif not marks.is_known(source):
            selects.add("all")
            yield "HEAD"
        elif "*" in source:
            yield from (ref for ref in refs() if paths.wildcard(source, ref))
        elif source:
            yield source
    for option, prefix in (("all", "refs/heads"), ("tags", "refs/tags"), ("mirror", "refs")):
        if option in selects:
            yield from refs(prefix)
    if "follow-tags" in selects and repo.resolve("HEAD"):
        yield from refs("--merged=HEAD", "refs/tags")
