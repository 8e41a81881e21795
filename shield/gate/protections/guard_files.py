"""The guard's own files, which an agent may read but not change."""

from __future__ import annotations

import os

from shield import places
from shield.cache import load_data
from shield.gate import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from shield.gate.scene import Scene


def git_folders(root: str) -> list[str]:
    """A work tree's git directory and, if that is another, the one that it shares with other work trees."""
    folder = os.path.join(root, ".git")
    if pointer := paths.content_of(folder, paths.MAX_PATH_LENGTH):
        folder = os.path.join(root, os.fsdecode(pointer.removeprefix(b"gitdir:").strip()).partition("\0")[0])
    shared = os.fsdecode(
        (paths.content_of(os.path.join(folder, "commondir"), paths.MAX_PATH_LENGTH) or b".").strip()
    )
    return list(
        dict.fromkeys(map(os.path.realpath, (folder, os.path.join(folder, shared.partition("\0")[0]))))
    )


def protected_paths(root: str, home: str, environ: Mapping[str, str] = os.environ) -> list[str]:
    """The files and folders that hold the guard of a workspace, whether they exist or not."""
    listed = load_data("gate.toml")["guard"]
    found = [os.path.join(base, name) for base in (root, home) for name in listed["settings"]]
    found += [os.path.join(home, name) for name in listed["home"]]
    found += [os.path.join(folder, name) for folder in git_folders(root) for name in listed["git"]]
    for variable, names in listed["moved_by"].items():
        if folder := environ.get(variable):
            found += [os.path.join(folder, name) for name in names]
    found += [places.config_dir(), places.cache_dir(), places.state_dir(), places.organisation_dir()]
    found += [places.PACKAGE, places.data_path("rules"), places.data_path("hooks"), *listed["system"]]
    found += _hook_folders(root, home)
    for name in listed["hook_managers"]:
        if b"shield" in (paths.content_of(os.path.join(root, name)) or b""):
            found.append(os.path.join(root, name))
    return [os.path.normpath(path) for path in found]


def _hook_folders(root: str, home: str) -> list[str]:
    """Where `core.hooksPath` points. It is read from the files, since starting git costs too much here."""
    files = [os.path.join(git_folders(root)[-1], "config"), os.path.join(home, ".gitconfig")]
    lines = [line for file in files for line in (paths.content_of(file) or b"").splitlines()]
    values = [
        os.fsdecode(line.partition(b"=")[2].strip(b' \t"')) for line in lines if b"hookspath" in line.lower()
    ]
    folders = [os.path.normpath(paths.absolute(value, root, home)) for value in values if value]
    return [folder for folder in folders if not paths.is_within(root, folder) and folder != os.devnull]


class GuardFiles:
    def __init__(self, scene: Scene) -> None:
        listed = load_data("gate.toml")["guard"]
        self._paths = protected_paths(scene.root, scene.home, scene.environ)
        # A guard's file may be a link into the workspace, as dotfiles often are.
        self._paths += [os.path.realpath(path) for path in self._paths if os.path.lexists(path)]
        # Folded, since macOS and Windows open `.GIT` as `.git`.
        self._prefixes = tuple(paths.slashed(path).lower() + "/" for path in self._paths)
        names = [*listed["settings"], *(f".git/{name}" for name in listed["git"])]
        self._names = [f"/{name.lower()}/" for name in names]

    def holds(self, path: str) -> bool:
        """Whether a normalised path is the guard's, here or by its name in any other repository."""
        folded = paths.slashed(path).lower() + "/"
        if folded.startswith(self._prefixes) or any(name in folded for name in self._names):
            return True
        return folded.endswith("/.git/") and os.path.isfile(path)  # it says where a work tree's hooks are

    def below(self, folder: str) -> list[str]:
        """The guard's paths within a folder."""
        return [path for path in self._paths if paths.is_within(path.lower(), folder.lower())]
