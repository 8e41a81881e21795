"""A shell's state as a command line changes it: folder, variables and functions."""

from __future__ import annotations

import os

from shield.actor import MARKERS
from shield.cache import load_data
from shield.gate import marks, paths
from shield.gate.call import HIGH
from shield.gate.effects import APPEND, REMOVE, REPLACE, Effects
from shield.gate.refusals import hook_skip, past_limit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from tree_sitter import Node

    from shield.gate.effects import Staging, Write
    from shield.gate.scene import Scene
    from shield.gate.shell.stream import Stream
    from shield.gate.shell.syntax import Script

MAX_DEPTH = 64
MAX_STEPS = 20_000
MAX_EXPANDED_CHARACTERS = 64 << 20
# Parameters whose value is a number that means nothing to the gate.
_NUMBERS = ("?", "$", "!", "#", "RANDOM", "SECONDS", "LINENO", "PPID", "UID", "EUID", "BASHPID", "PIPESTATUS")


class Line:
    """What all the shells and subshells of one command line share."""

    def __init__(self, scene: Scene, effects: Effects) -> None:
        self.scene = scene
        self.effects = effects
        self.depth = self.steps = self.expanded = 0
        # What the line has done to files so far, by normalised path.
        self.written: dict[str, list[Write]] = {}
        # Process substitutions, by the path that stands for each.
        self.pipes: dict[str, Stream] = {}
        # The functions that are defined and not called yet, by script and node.
        self.uncalled: dict[tuple[Script, int], tuple[Shell, str, Node]] = {}
        self.git_settings: dict[str, str] = {}
        self.stagings: list[Staging] = []
        self.revisions: list[str] = []
        self.script_files: list[str] = []
        # The names that came from a glob or a listing, and were not typed.
        self.listed: set[str] = set()

    def __enter__(self) -> None:
        """Count one step, one level deeper."""
        self.depth += 1
        self.steps += 1
        if self.depth > MAX_DEPTH:
            raise past_limit(f"a command that nests more than {MAX_DEPTH} levels deep")
        if self.steps > MAX_STEPS:
            raise past_limit(f"a command line of more than {MAX_STEPS:,} steps")

    def __exit__(self, *error: object) -> None:
        self.depth -= 1

    def count(self, text: str) -> str:
        """Count expanded text, so that a few doubling assignments cannot fill the memory."""
        self.expanded += len(text)
        if self.expanded > MAX_EXPANDED_CHARACTERS:
            raise past_limit(f"a command that expands to more than {MAX_EXPANDED_CHARACTERS >> 20} MiB")
        return text

    def record(self, write: Write) -> None:
        self.effects.writes.append(write)
        self.written.setdefault(os.path.normpath(write.path), []).append(write)

    def wrote(self, path: str) -> bool:
        return os.path.normpath(path) in self.written

    def list_names(self, names: Iterable[str]) -> str:
        """The output of a command that lists files."""
        names = list(names)
        self.listed.update(names)
        return self.count("".join(name + "\n" for name in names))

    def text_of(self, path: str) -> str:
        """A file's text once the writes so far have happened. A sensitive file's is never loaded."""
        from shield.gate.protections.sensitive import SensitiveFiles

        sensitive = SensitiveFiles(self.scene)

        def load(file: str) -> str:
            return marks.UNKNOWN if sensitive.reached(file) else paths.text_of(file, 1 << 20)

        pieces = [load(path)]
        for write in self.written.get(os.path.normpath(path), ()):
            if write.kind in (REPLACE, REMOVE):
                pieces = [load(write.source) if write.source else write.text]
            elif write.kind == APPEND:
                pieces.append("\n" + write.text)
        return self.count("".join(pieces))


class Shell:
    """One shell. `variables` holds only what the line has changed; None stands for unset."""

    def __init__(self, line: Line, cwd: str) -> None:
        self.line = line
        self.scene = line.scene
        self.effects = line.effects
        self.cwd = cwd
        self.variables: dict[str, str | None] = {}
        self.functions: dict[str, tuple[Script, Node]] = {}
        # The functions whose bodies are being followed.
        self.calling: frozenset[str] = frozenset()
        self.aliases: dict[str, str] = {}
        self.arguments: list[str] = [marks.UNKNOWN]
        self.folders: list[str] = []
        # The variables that came from a sensitive file.
        self.sourced: frozenset[str] = frozenset()
        self.emptied = False
        # False in a branch that may not run.
        self.is_sure = True
        self.globs_hidden = False
        # Whether `set -x` prints each command.
        self.traces = False

    def fork(self) -> Shell:
        child = Shell.__new__(Shell)
        vars(child).update(vars(self))
        child.variables, child.functions = dict(self.variables), dict(self.functions)
        child.aliases, child.folders = dict(self.aliases), list(self.folders)
        return child

    def trial(self) -> Shell:
        """A subshell whose effects are kept apart from the line's."""
        child = self.fork()
        child.effects = Effects()
        child.line = Line(self.scene, child.effects)
        child.line.depth, child.line.steps = self.line.depth, self.line.steps
        child.line.script_files = list(self.line.script_files)
        return child

    def path(self, word: str) -> str:
        return paths.absolute(word, self.cwd, self.variables.get("HOME") or self.scene.home)

    def value(self, name: str) -> str | None:
        """A parameter's value, or a stand-in if it is secret. None if it is not known to be set."""
        if name in self.variables:
            return self.variables[name]
        if name in ("@", "*"):
            return marks.FIELD.join(self.arguments[1:])
        if name.isdecimal():
            return next(iter(self.arguments[int(name[:9]) :]), None)
        if name in _NUMBERS:
            return "0"
        if name in ("PWD", "HOME", "IFS"):
            return {"PWD": self.cwd, "HOME": self.scene.home, "IFS": " "}[name]
        from shield.gate.protections.variables import is_secret

        value = self.scene.environ.get(name)
        return marks.secret(name) if is_secret(self.scene, name, value) else value

    def assign(self, name: str, value: str | None) -> None:
        listed = load_data("gate.toml")["variables"]
        is_shared = name in listed["shared_markers"] and name in self.scene.environ
        if name in MARKERS or name in listed["agent_markers"] or is_shared:
            raise hook_skip(f"Changing {name}, by which the guard tells an agent from a person,")
        if name.startswith("SHIELD_"):
            raise hook_skip(f"Changing {name}")
        if name.startswith(tuple(listed["run_code"])) and value not in (None, "", "cat", "true", ":"):
            self.effects.grade(f"setting {name}", HIGH)
        self.variables[name] = value
        self.globs_hidden |= name == "GLOBIGNORE"

    def merge(self, branch: Shell) -> None:
        """Take in what a branch that may or may not have run did to variables and functions."""
        for name, value in branch.variables.items():
            before = self.variables.get(name, value)
            if value is not None and before not in (None, value):
                # Either value may hold, so neither is vouched for, and both are checked where they split.
                value = f"{before}{marks.UNKNOWN}{marks.FIELD}{value}"
            self.variables[name] = value and self.line.count(value)
        self.functions |= branch.functions
        self.aliases |= branch.aliases
        self.sourced |= branch.sourced
        self.globs_hidden |= branch.globs_hidden
