"""Which files `.gitignore` leaves out, as git itself decides it."""

from __future__ import annotations

import os

from shield.errors import GitError
from shield.git.repository import start_git

_LIST = ("ls-files", "-z", "--others", "--ignored", "--directory")


def ignored_paths(folder: str) -> set[str]:
    """Untracked, ignored paths under a folder, relative to it. The folder need not be in a repository."""
    try:
        listing = start_git(["-C", folder], *_LIST, "--exclude-standard").read()
    except GitError:
        listing = None
    # Whoever names an ignored folder wants it read: only the ignore files inside it count then.
    if listing is None or listing.startswith(b"./\0") or _is_ignored(folder):
        import tempfile

        with tempfile.TemporaryDirectory() as empty:
            start_git([], "init", "--bare", "--quiet", "--template=", empty).read()
            options = ["-C", folder, f"--git-dir={empty}", "--work-tree=."]
            listing = start_git(options, *_LIST, "--exclude-per-directory=.gitignore").read()
    return {os.fsdecode(path).rstrip("/") for path in listing.split(b"\0") if path}


def _is_ignored(folder: str) -> bool:
    if os.path.lexists(os.path.join(folder, ".git")):
        return False
    parent, name = os.path.split(os.path.realpath(folder))
    try:
        start_git(["-C", parent], "check-ignore", "--quiet", "--no-index", "--", f"./{name}").read()
    except GitError:
        return False
    return True
