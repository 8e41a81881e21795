"""One simple command, as an analyser sees it."""

from __future__ import annotations

import os

from shield.gate import marks, paths
from shield.gate.call import LOW, SAFE
from shield.gate.effects import Read
from shield.gate.shell import access
from shield.gate.shell.stream import Stream, joined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from shield.gate.effects import Part
    from shield.gate.shell.options import Arguments
    from shield.gate.shell.state import Shell


class Command:
    """`words` are those after the name and subcommand. `inputs` are the files read so far."""

    def __init__(
        self, shell: Shell, words: Sequence[str], args: Arguments, part: Part, stdin: Stream
    ) -> None:
        self.shell = shell
        self.words = words
        self.args = args
        self.name = args.spec.name
        self.part = part
        self.stdin = stdin
        self.inputs: list[Stream] = []

    def has(self, *names: str) -> bool:
        """Whether the command has one of these traits, by nature or by a flag."""
        return any(name in self.args.flags or name in self.args.spec.traits for name in names)

    def read(self, word: str) -> Stream:
        if self.has("recursive") and os.path.isdir(self.shell.path(word)):
            return self.read_tree(word)
        self.inputs.append(access.read(self.shell, word, self.stdin))
        return self.inputs[-1]

    def read_tree(
        self,
        word: str,
        keep: Callable[[str, bool], bool] | None = None,
        shows: Callable[[str], bool] | None = None,
    ) -> Stream:
        """Read a file, or the files of a folder that `keep` selects."""
        top = paths.resolve(self.shell.path(word), self.shell.effects.links)
        if os.path.isdir(top):
            read = Read(top, lambda: paths.files_below(top, keep, self.has("follow-links")), shows)
            self.shell.effects.reads.append(read)
            self.inputs.append(Stream(marks.UNKNOWN, [read]))
        else:
            self.inputs.append(access.read(self.shell, word, self.stdin))
        return self.inputs[-1]

    def write(self, word: str, kind: int, stream: Stream | None = None, source: str = "") -> None:
        if access.write(self.shell, word, kind, stream, source):
            self.part.raise_to(access.risk_of(word, LOW))

    def input(self) -> Stream:
        """Everything that the command takes in: its files, or else its standard input."""
        return joined(self.inputs or [self.stdin])

    def names_only(self) -> Stream | None:
        """The output, if the command prints the names of secret settings and not their values."""
        if not any("=" in word or "^[" in word for word in self.words):
            return None
        from shield.gate.programs.names_only import names_only

        return names_only(self)

    def output(self) -> Stream:
        """What a command with no analyser of its own prints."""
        source = self.input()
        if self.has("digest", "takes-secret"):
            source.absorb()
        if self.args.spec.prints is not None:
            return Stream(self.args.spec.prints)
        if self.has("digest", "takes-secret"):
            return Stream(marks.UNKNOWN)
        if self.has("verbatim"):
            return source
        secrets = marks.obscured(source.sketch + self.stdin.sketch + "".join(self.words) * self.has("echoes"))
        if self.has("prints-secret"):
            secrets += marks.secret(f"from {self.name}")
        if self.part.risk != SAFE:
            source.release()
            return Stream(secrets, hints=source.hints)
        # What a filter is given may well come out of it.
        hints = [*source.hints, *self.words, *([] if source.reads else [source.sketch])]
        return Stream(secrets, source.reads, hints=hints)
