"""Confining a command with bubblewrap: it writes only to the workspace, and sees no secret."""

from __future__ import annotations

import contextlib
import os
import shutil
import stat
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence

from shield import places
from shield.errors import ShieldError
from shield.gate import paths
from shield.gate.protections.guard_files import git_folders, protected_paths
from shield.gate.protections.sensitive import credential_stores
from shield.gate.protections.workspace import temporary_folders
from shield.gate.sandbox.reach import scene_at, secret_variables, sensitive_files, writable_folders
from shield.gate.scene import Scene
from shield.policy.schema import Policy
from shield.redact.names import is_secret_name
from shield.terminal import complain

# bubblewrap takes at most 9,000 arguments.
MAX_HIDDEN = 2000

# In a new session the command cannot type into the terminal. Without capabilities, root cannot unmount.
_ISOLATION = ("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL")
_BASE = ("--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc")
# A read-only mount does not stop a connection to a socket, and the daemons' sockets are here.
_SOCKET_FOLDERS = ("/run", "/var/run")
_SOCKET_VARIABLES = ("SSH_AUTH_SOCK", "GPG_AGENT_INFO", "DBUS_SESSION_BUS_ADDRESS", "DOCKER_HOST", "TMUX")
# Agents may not edit these, but git and its hooks write them in ordinary work.
_WRITTEN_BY_GIT = ("worktrees", "refs/remotes", "packed-refs", "shield-clean-index")


@contextlib.contextmanager
def confined(
    argv: list[str],
    policy: Policy,
    cwd: str,
    environ: Mapping[str, str],
    network: bool = False,
    *,
    env: Sequence[str] = (),
    env_files: Sequence[str] = (),
) -> Iterator[tuple[list[str], dict[str, str]]]:
    """The command line and the environment that run `argv` in the sandbox, for the length of that run.

    `env` and `env_files` name secret variables and files besides the policy's. What does not exist cannot
    be mounted read-only, so a guard's file that appears is set aside afterwards.
    """
    scene = scene_at(cwd, policy, environ)
    options = _options(scene, argv[0], network or policy.gate.sandbox_network, env_files)
    _try_out(options)
    dropped = {*secret_variables(policy, environ, env), *filter(is_secret_name, environ), *_SOCKET_VARIABLES}
    absent = [path for path in _guard_paths(scene) if not os.path.lexists(path)]
    try:
        yield [*options, "--", *argv], {name: value for name, value in environ.items() if name not in dropped}
    finally:
        for path in filter(os.path.lexists, absent):
            aside = f"{path}.{os.urandom(3).hex()}.rejected"
            os.rename(path, aside)
            complain(f"warning: a sandboxed command may not create {path}; it is now {aside}")


def _options(scene: Scene, program: str, network: bool, env_files: Sequence[str]) -> list[str]:
    if paths.is_within(scene.home, scene.root):
        raise ShieldError(
            f"the sandbox would make all of {scene.root} writable; start it in a project's folder"
        )
    writable = writable_folders(scene)
    options = [_bubblewrap(scene.environ, writable), *_ISOLATION, *["--share-net"] * network]
    options += [*_BASE, *_private_folders(scene, program), *_bind("--bind", writable)]
    return [
        *options,
        *_read_only_guard(scene),
        *_hidden(scene, env_files),
        "--chdir",
        os.path.realpath(scene.cwd),
    ]


def _bubblewrap(environ: Mapping[str, str], writable: list[str]) -> str:
    """Never one from the workspace, where an earlier command could have put its own."""
    if sys.platform != "linux":
        raise ShieldError("--sandbox needs Linux and bubblewrap; on this system, use a container or a VM")
    folders = [folder for folder in _search_path(environ) if not _under(os.path.realpath(folder), writable)]
    if program := shutil.which("bwrap", path=os.pathsep.join(folders)):
        return program
    raise ShieldError(
        "--sandbox needs bubblewrap, and `bwrap` is not on PATH (Debian: apt install bubblewrap)"
    )


def _try_out(options: list[str]) -> None:
    """bubblewrap's own failure would look like the command's exit 1."""
    done = subprocess.run(
        [*options, "--", "/bin/sh", "-c", ":"], stdin=subprocess.DEVNULL, capture_output=True, env={}
    )
    if done.returncode:
        raise ShieldError(f"the sandbox cannot start: {os.fsdecode(done.stderr).strip()}")


def _private_folders(scene: Scene, program: str) -> list[str]:
    """Empty temporary and socket folders. What the command needs from them is put back, read-only."""
    candidates = map(os.path.realpath, [*temporary_folders(scene), *_SOCKET_FOLDERS])
    emptied = sorted({folder for folder in candidates if os.path.isdir(folder) and folder != os.sep})
    needed = [scene.root, scene.home, program, sys.prefix, places.PACKAGE, *writable_folders(scene)]
    needed += _search_path(scene.environ)
    needed += [os.path.realpath(path) for path in needed]
    # In order of depth: TMPDIR may lie in a folder that is put back, and hold another.
    mounts = {folder: ["--tmpfs", folder] for folder in emptied}
    for folder in emptied:
        for path in needed:
            if paths.is_within(path, folder) and folder not in _SOCKET_FOLDERS:
                top = os.path.join(folder, paths.relative(path, folder).partition("/")[0]).rstrip(os.sep)
                mounts.setdefault(top, ["--ro-bind-try", top, top])
    # The resolver's file is often a link into /run, and NixOS keeps its programs there.
    for path in (os.path.realpath("/etc/resolv.conf"), "/run/current-system"):
        mounts[path] = ["--ro-bind-try", path, path]
    return [word for path in sorted(mounts) for word in mounts[path]]


def _guard_paths(scene: Scene) -> list[str]:
    """The guard's files that lie in writable folders."""
    listed = protected_paths(scene.root, scene.home, scene.environ)
    if os.path.isfile(pointer := os.path.join(scene.root, ".git")):
        listed.append(pointer)
    changing = {os.path.join(folder, name) for folder in git_folders(scene.root) for name in _WRITTEN_BY_GIT}
    writable = writable_folders(scene)
    real = {os.path.realpath(path) for path in listed if path not in changing}
    return sorted(path for path in real if _under(path, writable))


def _read_only_guard(scene: Scene) -> list[str]:
    """The folders above the files become mount points too, so that they cannot be renamed and replaced."""
    guarded, writable = list(filter(os.path.exists, _guard_paths(scene))), writable_folders(scene)
    above = set()
    for path in guarded:
        while _under(path := os.path.dirname(path), writable) and path not in above:
            above.add(path)
    return _bind("--bind", above) + _bind("--ro-bind", guarded)


def _hidden(scene: Scene, env_files: Sequence[str]) -> list[str]:
    """A store's folder looks empty. A file cannot be opened, so it cannot be committed as empty either."""
    folders = {os.path.realpath(store) for store in credential_stores(scene.home) if os.path.isdir(store)}
    files = [
        path for path in sensitive_files(scene, env_files) + _sockets(scene) if not _under(path, folders)
    ]
    if len(files) > MAX_HIDDEN:
        raise ShieldError(f"the sandbox can hide {MAX_HIDDEN} sensitive files, and there are {len(files)}")
    options = [word for folder in sorted(folders) for word in ("--tmpfs", folder, "--remount-ro", folder)]
    return options + [word for path in files for word in ("--ro-bind", os.devnull, path)]


def _sockets(scene: Scene) -> list[str]:
    """The listening sockets that lie in the file system, such as an SSH agent's or Docker Desktop's."""
    with open("/proc/net/unix", "rb") as table:
        named = {
            os.fsdecode(fields[7].rstrip(b"\n")) for line in table if len(fields := line.split(None, 7)) == 8
        }
    found = []
    for path in named | {scene.environ.get("SSH_AUTH_SOCK", "")}:
        with contextlib.suppress(OSError):
            if os.path.isabs(path) and stat.S_ISSOCK(os.stat(path).st_mode):
                found.append(os.path.realpath(path))
    return [path for path in found if not _under(path, _SOCKET_FOLDERS)]


def _search_path(environ: Mapping[str, str]) -> list[str]:
    return list(filter(os.path.isabs, os.get_exec_path(environ)))


def _bind(option: str, folders: Iterable[str]) -> list[str]:
    return [word for path in sorted(folders) for word in (option, path, path)]


def _under(path: str, folders: Iterable[str]) -> bool:
    return any(paths.is_within(path, folder) for folder in folders)
