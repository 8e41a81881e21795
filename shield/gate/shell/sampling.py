"""Following a command that is repeated for thousands of files or numbers, without going through them all."""

from __future__ import annotations

import os

from shield.gate import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from shield.gate.shell.state import Shell

MAX_ROUNDS = 40


def telling(shell: Shell, values: list[str]) -> Iterator[str]:
    """The first few values, and every later one that is not a number or an ordinary listed file.

    Follow each before taking the next: what the first few did decides whether any can be left out.
    """
    yield from values[:MAX_ROUNDS]
    if len(values) > MAX_ROUNDS:
        yield from values[MAX_ROUNDS:] if _each_file_counts(shell) else _unusual(shell, values)


def _each_file_counts(shell: Shell) -> bool:
    gate = shell.scene.policy.gate
    has_path_rules = any(not rule.startswith(("Bash", "mcp", "Web")) for rule in gate.deny + gate.ask)
    ships = shell.line.stagings or any(read.sent for read in shell.effects.reads)
    return bool(ships or has_path_rules or shell.scene.environ.get("SHIELD_STEP"))


def _unusual(shell: Shell, values: list[str]) -> list[str]:
    from shield.gate.protections.guard_files import GuardFiles
    from shield.gate.protections.sensitive import SensitiveFiles

    sensitive, guard = SensitiveFiles(shell.scene), GuardFiles(shell.scene)
    first = os.path.normpath(shell.path(values[0]))

    def is_like_the_first(value: str) -> bool:
        if value not in shell.line.listed:
            return value.isdecimal()
        path, root = os.path.normpath(shell.path(value)), shell.scene.root
        is_special = sensitive.kind(path) or guard.holds(path) or os.path.islink(path)
        return not is_special and paths.is_within(path, root) == paths.is_within(first, root)

    return [value for value in values[MAX_ROUNDS:] if not is_like_the_first(value)]
