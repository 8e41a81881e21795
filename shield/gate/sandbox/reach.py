"""The secrets within a process's reach: what the sandbox hides, and what `shield doctor` reports."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence

from shield.cache import load_data
from shield.errors import ShieldError
from shield.gate import paths
from shield.gate.call import ToolCall
from shield.gate.protections.sensitive import SensitiveFiles, credential_stores
from shield.gate.protections.workspace import temporary_folders, work_trees
from shield.gate.scene import Scene
from shield.policy.schema import Policy
from shield.redact.redactor import Redactor

# How far below the home folder other projects' files are looked for: `~/src/app/.env`.
NEARBY_DEPTH = 3

# Their keys and certificates are other people's test data, and they hold most of a project's files.
_NOT_SEARCHED = frozenset({".git", "node_modules", "site-packages", "dist-packages", "__pycache__"})
_NEEDED_VARIABLES = ("PATH", "HOME", "PWD")


def scene_at(cwd: str, policy: Policy, environ: Mapping[str, str]) -> Scene:
    return Scene(ToolCall("Bash", cwd=cwd), policy, environ)


def writable_folders(scene: Scene) -> list[str]:
    listed = [os.path.realpath(scene.path(folder)) for folder in scene.policy.gate.writable]
    return [folder for folder in dict.fromkeys(work_trees(scene.root) + listed) if os.path.exists(folder)]


def secret_variables(policy: Policy, environ: Mapping[str, str], named: Sequence[str] = ()) -> list[str]:
    """The variables that are listed as secret, or that hold even a doubtful secret."""
    redactor = Redactor.from_policy(policy, env=named, environ=environ, warnings=True)
    lines = {name: f"{name}={value}" for name, value in environ.items() if name not in _NEEDED_VARIABLES}
    listed = [*named, *policy.redact.env]
    return sorted(
        name
        for name, line in lines.items()
        if any(paths.wildcard(pattern, name) for pattern in listed)
        or not redactor.text(line).endswith(environ[name])
    )


def sensitive_files(scene: Scene, named: Sequence[str] = ()) -> list[str]:
    """The real paths of the credential stores, and of sensitive files in the workspace and near it."""
    sensitive = SensitiveFiles(scene)
    stores = [*credential_stores(scene.home), *load_data("gate.toml")["credentials"]["system"]]
    nearby = {scene.home, os.path.dirname(scene.root)} - {os.sep, *temporary_folders(scene)}
    depths = dict.fromkeys(nearby, NEARBY_DEPTH)
    depths |= dict.fromkeys([*stores, *writable_folders(scene)], paths.MAX_PATH_LENGTH)
    found = [path for top, depth in depths.items() for path in _files(top, depth) if sensitive.kind(path)]
    found += [os.path.join(scene.root, os.path.expanduser(name)) for name in scene.policy.redact.env_files]
    found += map(scene.path, named)
    return sorted({os.path.realpath(path) for path in found if os.path.isfile(path)})


def _files(top: str, depth: int) -> Iterator[str]:
    def keep(path: str, is_folder: bool) -> bool:
        is_last = path.count(os.sep) - top.count(os.sep) >= depth
        return not (is_folder and (is_last or os.path.basename(path) in _NOT_SEARCHED))

    yield top
    try:
        yield from (entry.path for entry in paths.walk(top, keep))
    except paths.TreeTooLarge:
        limit = f"{paths.MAX_TREE_ENTRIES:,}"
        raise ShieldError(f"{top} holds over {limit} files, too many to look through for secrets") from None
