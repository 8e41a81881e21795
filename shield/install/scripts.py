"""The hook scripts, filled in from the templates in `hooks/`."""

from __future__ import annotations

import os
import re
import shlex
import zlib
from pathlib import Path

from shield import places
from shield.actor import MARKERS
from shield.files import write_atomically
from shield.guard.hooks import CLEAN_MARK
from shield.install import launcher

CLIENT_EVENTS = ("pre-commit", "prepare-commit-msg", "pre-push")
SERVER_EVENTS = ("pre-receive",)

_SIGNATURE = b"# Shield's hook ("
_FIND_COMMON = '[ -z "$GIT_DIR" ] && [ -d .git ] && common=.git || common=$(git rev-parse --git-common-dir)'

# Shell that sets `previous` to the hook that runs along with Shield's.
NO_PREVIOUS = ""
REPOSITORY_HOOK = f'{_FIND_COMMON}\nprevious="$common/hooks/$event"'


def previous_beside(folder_name: str) -> str:
    """Relative to the script, so that the repository can be moved."""
    return f'common="${{0%/*}}/.." && previous="$common/{folder_name}/$event"'


def previous_in(folder: str) -> str:
    return f'previous={shlex.quote(os.path.join(".", folder, ""))}"$event"'


def write_guard(path: Path, event: str, find_previous: str) -> None:
    command = launcher.command("hook")
    _write(
        path,
        "git-hook.sh",
        EVENT=event,
        FIND_PREVIOUS=find_previous,
        STAMP=_stamp(),
        PYTHON=shlex.quote(command[0]),
        LAUNCH=shlex.quote(places.data_path("hooks", "launch.py")),
        COMMAND=shlex.join(command),
        AGENT_MARKERS="".join(f"${variable}" for variable in MARKERS),
        CLEAN_MARK=CLEAN_MARK,
    )


def write_forwarder(path: Path, event: str, find_previous: str) -> None:
    _write(path, "forward.sh", EVENT=event, FIND_PREVIOUS=find_previous)


def is_guard(path: Path) -> bool:
    return _SIGNATURE in head_of(path)


def is_current(path: Path) -> bool:
    """Whether this installation of Shield, at this version, wrote the script."""
    return _SIGNATURE + _stamp().encode() in head_of(path)


def head_of(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(4096)


def _template(name: str) -> str:
    return Path(places.data_path("hooks", name)).read_text(encoding="utf-8")


def _stamp() -> str:
    return f"{zlib.crc32(os.fsencode(places.PACKAGE + _template('git-hook.sh'))):08x}"


def _write(path: Path, template: str, **values: str) -> None:
    script = re.sub(r"@([A-Z_]+)@", lambda name: values[name[1]], _template(template))
    write_atomically(str(path), os.fsencode(script), 0o755)
