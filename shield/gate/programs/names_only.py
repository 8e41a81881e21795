"""Filters that keep the names of `NAME=value` lines and drop the values, such as `cut -d= -f1`."""

from __future__ import annotations

from shield import leanre
from shield.gate import marks, paths
from shield.gate.shell.stream import Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.shell.command import Command

_SED = leanre.constant(r"s([/|#])=\.[*+]\$?\1[^&\\/|#]*\1g?;?")
_AWK = leanre.constant(r"""(?:/[^/]*/ *)?\{ *print +\$1(?: *"[^"]*")? *;? *\}""")
_GREP = leanre.constant(r"\^\[(?:\^[#=]+|[A-Za-z0-9_-]+)\](?:\*|\\?\+)=?")
_SETTING = leanre.constant(
    r"[ \t]*(?:export +)?[A-Za-z_][\w.-]{0,63} *=(?!=)(?=.)|[ \t]*[A-Z_][A-Z0-9_]*=$|[ \t]*$"
)


def names_only(command: Command) -> Stream | None:
    """The output of such a filter. None if it is no such filter, or its input has other kinds of line."""
    if not _drops_values(command):
        return None
    source = command.input()
    if not source.reads:
        return source.through(_names)
    if not all(read.below is None and _holds_only_settings(command, read.path) for read in source.reads):
        return None
    source.absorb()
    return Stream(marks.UNKNOWN)


def _drops_values(command: Command) -> bool:
    args = command.args
    program, delimiter = "\n".join(args.all("program")).strip(), args.last("delimiter")
    if args.all("program-file", "context") or command.has("complement", "in-place", "invert", "multiline"):
        return False
    if command.name == "cut":
        return delimiter == "=" and args.all("fields") == ["1"]
    if command.name == "sed":
        return bool(_SED.fullmatch(program))
    if command.name.endswith("awk"):
        return delimiter == "=" and bool(_AWK.fullmatch(program))
    return bool(_GREP.fullmatch(program)) and ("^" not in program[1:] or "=" in program.partition("]")[0])


def _names(text: str) -> str:
    return "".join(line.partition("=")[0] + "\n" for line in text.splitlines())


def _holds_only_settings(command: Command, path: str) -> bool:
    """A value of several lines would come out, and so would a comment, which may hold an old one."""
    text = paths.text_of(path, 1 << 20).removeprefix("\ufeff")
    comments = [line for line in text.splitlines() if not _SETTING.match(line)]
    return (
        marks.is_known(text)
        and not command.shell.line.wrote(path)
        and all(line.lstrip().startswith("#") for line in comments)
        and not (comments and command.shell.scene.matches(marks.encode(_names("\n".join(comments)))))
    )
