"""git subcommands that stage, commit, push, or change the work tree."""

from __future__ import annotations

import os

from shield.gate import marks, paths
from shield.gate.call import HIGH
from shield.gate.effects import ALTER_TREE, APPEND, REMOVE, REPLACE, TOUCH, Commit, Push, Staging
from shield.gate.programs.git import work_folder
from shield.gate.programs.git_settings import apply_setting
from shield.gate.refusals import hook_skip, secret_shown
from shield.gate.shell import access
from shield.gate.shell.stream import Stream, unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.shell.command import Command

_PATCH_HEADERS = (
    *("+++ ", "--- ", "rename to ", "rename from "),
    *("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "),
)


def _pathspecs(command: Command) -> list[str]:
    return command.args.operands + [marks.UNKNOWN] * len(command.args.all("pathspec-file"))


def _staging(command: Command, pathspecs: list[str], untracked: bool) -> Staging:
    shell = command.shell
    staging = Staging(work_folder(shell), pathspecs, untracked, command.has("force"))
    if shell.effects.writes:
        from shield.gate.programs.git_staging import foresee

        foresee(shell, staging)
    return staging


def add(command: Command) -> Stream:
    pathspecs = _pathspecs(command)
    if command.has("safe") or not (pathspecs or command.has("all", "tracked-only")):
        return unknown()
    staging = _staging(command, pathspecs, not command.has("tracked-only"))
    command.shell.line.stagings.append(staging)
    # `git diff --cached` would print what is staged, so a sensitive file is not staged by name.
    for word in command.args.operands:
        if command.has("force") and os.path.isdir(command.shell.path(word)):
            command.read_tree(word, lambda path, _: os.path.basename(path) != ".git")
        elif os.path.isfile(command.shell.path(word)) and word not in command.shell.line.listed:
            command.read(word)
    return Stream()


def note_message(command: Command) -> Stream:
    """Record the text that a commit, tag, merge or note will carry."""
    texts = command.args.all("message") + [
        command.read(file).text() for file in command.args.all("message-file")
    ]
    identity = [
        value or ""
        for name, value in command.shell.variables.items()
        if name.startswith(("GIT_AUTHOR", "GIT_COMMITTER"))
    ]
    for text in texts + identity:
        if names := marks.secrets_in(text):
            raise secret_shown(names[0], "commit")
        command.shell.effects.messages.append(text)
    return unknown()


def commit(command: Command) -> Stream:
    shell, folder = command.shell, work_folder(command.shell)
    if command.has("safe"):
        return unknown()
    stagings = list(shell.line.stagings)
    if command.name == "git commit" and (command.has("all") or _pathspecs(command)):
        stagings.append(_staging(command, _pathspecs(command), untracked=False))
    shell.effects.commits.append(Commit(folder, stagings, list(shell.effects.writes)))
    return note_message(command)


def integrate(command: Command) -> Stream:
    """merge, rebase, cherry-pick, revert, am and pull."""
    if command.name in ("git merge", "git cherry-pick", "git rebase"):
        command.shell.line.revisions += command.args.operands
    return commit(command) if command.has("continue") else note_message(command)


def push(command: Command) -> Stream:
    shell, operands = command.shell, command.args.operands
    if any(refspec.startswith("+") for refspec in operands[1:]):
        command.part.options |= {"--force", "-f"}
    remote = operands[0] if operands else command.args.last("remote")
    _note_remote(command, remote)
    refuse_faked_tracking(command)
    if not command.has("delete", "safe"):
        selects = command.args.flags & {"all", "tags", "follow-tags", "mirror"}
        if any(
            key.startswith(("push.", "remote.")) and key.endswith(("push", "mirror", "default"))
            for key in shell.line.git_settings
        ):
            selects.add("all")
        shell.effects.pushes.append(
            Push(work_folder(shell), remote, operands[1:], selects, list(shell.line.revisions))
        )
    return unknown()


def push_part(command: Command) -> Stream:
    """`git subtree push` and `git lfs push` send something of the present branch."""
    del command.args.operands[1:]
    return push(command)


def name_remote(command: Command) -> Stream:
    for word in command.args.operands[1:]:
        _note_remote(command, word)
    return Stream()


def _note_remote(command: Command, word: str) -> None:
    from shield.gate.programs.network import note_host

    if "://" in word and not word.startswith("file:"):
        command.shell.effects.urls.append(word)
        command.shell.effects.sends.append(" ".join(command.words))
    elif ":" in word.partition("/")[0] and not word.startswith("file:"):
        note_host(command, word)


def fetch(command: Command) -> Stream:
    """fetch, pull, ls-remote and clone."""
    operands = command.args.operands
    for word in operands[:1]:
        _note_remote(command, word)
    for setting in command.args.all("setting"):
        apply_setting(command, *setting.partition("=")[::2])
    if command.name == "git clone" and operands:
        name = os.path.basename(operands[0].rstrip("/")).removesuffix(".git")
        command.write(operands[1] if len(operands) > 1 else name, TOUCH)
    refuse_faked_tracking(command)
    return unknown()


def refuse_faked_tracking(command: Command) -> Stream:
    """A push is not scanned for what the remote-tracking branches hold, so only a remote may move them."""
    source, *others = command.args.operands or [""]
    if command.name == "git symbolic-ref":
        is_faked = "remotes/" in source and any("remotes/" not in target for target in others)
    else:
        is_faked = source == "." and any("remotes/" in refspec.partition(":")[2] for refspec in others)
    if is_faked:
        raise hook_skip("Moving a remote-tracking branch by hand")
    return unknown()


def checkout(command: Command) -> Stream:
    """checkout, switch, restore, reset and branch: a revision, or paths to overwrite."""
    shell, args = command.shell, command.args
    operands = args.operands
    if command.name == "git restore":
        files = [] if command.has("staged") and not command.has("work-tree") else operands
    elif command.name == "git checkout":
        is_path = [os.path.lexists(shell.path(word)) for word in operands] + [True]
        files = operands[is_path.index(True) if args.separator is None else args.separator :]
    else:
        files = []
    for word in files:
        command.part.raise_to(HIGH)
        if not os.path.isdir(shell.path(word)):
            command.write(word, REPLACE)
    if not files and command.name != "git restore" and not command.has("delete", "safe"):
        shell.line.revisions += operands
    return note_message(command)


def remove(command: Command) -> Stream:
    """`git rm`, `git clean` and `git stash`."""
    shell, words = command.shell, command.args.all("file")
    if command.has("safe"):
        return unknown()
    # Only a plain `git rm` is sure to take away everything that it names.
    kind = REMOVE if command.name == "git rm" and not command.has("low") else ALTER_TREE
    for word in words:
        command.write(word, TOUCH if os.path.realpath(shell.path(word)) == shell.scene.root else kind)
    if command.has("untracked"):
        _note_swept_guard(command, words)
    return unknown()


def _note_swept_guard(command: Command, pathspecs: list[str]) -> None:
    """A project's hook settings are often untracked, so clearing untracked files would take them along."""
    from shield.gate.git_queries import ask
    from shield.gate.protections.guard_files import GuardFiles

    shell = command.shell
    options = [] if command.has("ignored") else ["--exclude-standard"]
    options += [f"--exclude={pattern}" for pattern in command.args.all("exclude")]
    scope = pathspecs or ["." if command.name == "git clean" else ":/"]
    guard = GuardFiles(shell.scene)
    for name in ask(shell.cwd, "ls-files", "-z", "--others", "--directory", *options, "--", *scope):
        if name.endswith("/") and not command.has("folders") and not pathspecs:
            continue
        for path in guard.below(os.path.normpath(shell.path("./" + name))):
            is_ours = "shield" in os.path.basename(path) or b"shield" in (paths.content_of(path) or b"")
            if is_ours and os.path.exists(path) and ask(shell.cwd, "ls-files", "-zo", *options, "--", path):
                shell.effects.swept = path


def unstash(command: Command) -> Stream:
    """What comes out of an older stash may be committed and pushed by the same line."""
    if not any(part.operands[:2] == ["git", "stash"] for part in command.shell.effects.parts[:-1]):
        command.shell.line.revisions += command.args.operands or ["stash"]
    return unknown()


def apply(command: Command) -> Stream:
    """`git apply` and `patch`: the files that a patch changes, and the lines that it adds."""
    if command.has("safe"):
        return unknown()
    files = command.args.all("patch")
    text = "".join(command.read(file).text() for file in files or ["-"])
    if command.name.startswith("apply"):  # Codex's own patch command also takes the patch as a word
        text += "\n".join(command.words)
    added: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in text.splitlines():
        if header := next(filter(line.startswith, _PATCH_HEADERS), None):
            name = line.removeprefix(header).partition("\t")[0].strip('"')
            lines = added.setdefault(name[2:] if name.startswith(("a/", "b/")) else name, [])
        elif line.startswith("+"):
            lines.append(line[1:] + "\n")
    for name, lines in added.items():
        if "/" in name or "." in name or lines:
            access.write(command.shell, name, APPEND, Stream("".join(lines)))
    if command.has("stages"):
        command.shell.line.stagings.append(_staging(command, list(added), untracked=True))
    return unknown()


def toplevel(command: Command) -> Stream:
    """`git rev-parse`, for the folders that it names."""
    from shield.git.repository import find_root

    root, words = find_root(command.shell.cwd), list(command.words)
    if root and words == ["--show-toplevel"]:
        return Stream(root + "\n")
    if root and words and words[0] in ("--git-dir", "--absolute-git-dir", "--git-common-dir", "--git-path"):
        return Stream(os.path.join(root, ".git", *words[1:2]) + "\n")
    return unknown()


def add_work_tree(command: Command) -> Stream:
    """A new work tree is part of the workspace, wherever it is."""
    for word in command.args.operands[:1]:
        path = os.path.realpath(command.shell.path(word))
        if not os.path.isdir(path) or not os.listdir(path):
            command.shell.effects.work_trees.append(path)
        if not paths.is_within(path, os.path.dirname(command.shell.scene.root)):
            command.part.raise_to(HIGH)
        command.write(word, TOUCH)
    return unknown()
