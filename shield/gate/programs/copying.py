"""Commands that copy, move, link and pack files."""

from __future__ import annotations

import os

from shield.gate import marks, paths
from shield.gate.call import HIGH
from shield.gate.effects import ALTER_TREE, COPY_TREE, REMOVE, REPLACE, TOUCH
from shield.gate.protections.sensitive import SensitiveFiles
from shield.gate.shell import access
from shield.gate.shell.options import Arguments
from shield.gate.shell.stream import Stream, joined, unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from shield.gate.shell.command import Command


def _pairs(command: Command) -> Iterator[tuple[str, str]]:
    """Each source with the path that it ends up at."""
    sources = list(command.args.operands)
    folder = command.args.last("target-folder")
    if not folder and len(sources) == 1 and command.name == "ln":
        folder = "."
    target = folder or (sources.pop() if sources else "")
    path = command.shell.path(target)
    is_made = any(write.kind == TOUCH for write in command.shell.line.written.get(os.path.normpath(path), ()))
    is_folder = os.path.isdir(paths.resolve(path, command.shell.effects.links)) or is_made
    into = (
        folder or len(sources) > 1 or target.endswith("/") or (is_folder and not command.has("exact-target"))
    )
    for source in sources:
        name = os.path.basename(source if command.name == "rsync" else source.rstrip("/"))
        yield source, os.path.join(target, name) if into and name != ".." else target


def _keeper(command: Command, top: str) -> Callable[[str, bool], bool]:
    """The `--exclude` patterns of a copy or an archive, as a filter."""
    patterns = [pattern.strip("/").removeprefix("./") for pattern in command.args.all("exclude")]
    for file in command.args.all("exclude-file"):
        patterns += [line.strip().strip("/") for line in paths.text_of(command.shell.path(file)).splitlines()]
    if command.has("exclude-vcs"):
        patterns.append(".git")
    parent = os.path.dirname(paths.resolve(command.shell.path(top)))
    is_overridden = bool(command.args.all("include"))

    def keep(path: str, is_folder: bool) -> bool:
        names = paths.relative(path, parent).split("/")
        tails = ["/".join(names[index:]) for index in range(len(names))]
        spellings = [*tails, *("./" + tail for tail in tails[1:2])]
        return is_overridden or not any(paths.wildcard(p, name) for p in patterns for name in spellings)

    return keep


def _is_remote(word: str) -> bool:
    head, colon, _ = word.partition(":")
    return bool(colon) and "/" not in head and len(head) > 1


def copy(command: Command) -> Stream:
    """`cp`, `install`, `rsync`, `scp`, and the copy commands of containers and cloud storage."""
    shell = command.shell
    if command.has("make-folders"):
        for word in command.args.operands:
            command.write(word, TOUCH)
        return Stream()
    if command.has("symbolic"):
        return link(command)
    outputs = []
    for source, target in _pairs(command):
        remotes = [word for word in (source, target) if command.has("remote") and _is_remote(word)]
        if remotes:
            from shield.gate.programs.network import note_host

            command.part.raise_to(HIGH)
            note_host(command, remotes[0])
        is_tree = source not in remotes and os.path.isdir(shell.path(source))
        if is_tree and not command.has("recursive"):
            continue
        content = unknown() if source in remotes else command.read_tree(source, _keeper(command, source))
        if target in remotes:
            access.send(shell, content)
        elif target in access.STANDARD_OUTPUT:
            outputs.append(content)
        elif is_tree:
            command.write(target, COPY_TREE, source=shell.path(source))
            if command.has("delete"):
                command.write(target, REMOVE)
        elif content.reads:
            command.write(target, REPLACE, Stream(content.sketch), shell.path(source))
        else:
            command.write(target, REPLACE, content)
        if command.has("remove-source"):
            command.write(source, REMOVE)
    return joined(outputs)


def _rename(command: Command, source: str, target: str) -> None:
    """A sensitive file may take a new name only if that name is sensitive too."""
    shell = command.shell
    sensitive, links = SensitiveFiles(shell.scene), shell.effects.links
    old, new = (
        paths.resolve(shell.path(source), links, False),
        paths.resolve(shell.path(target), links, False),
    )

    def is_uncovered(path: str) -> bool:
        return not sensitive.kind(os.path.normpath(os.path.join(new, paths.relative(path, old))), stored=True)

    if os.path.isdir(old):
        command.read_tree(source, shows=is_uncovered)
    elif is_uncovered(old):
        command.read(source)


def move(command: Command) -> Stream:
    for source, target in _pairs(command):
        path = command.shell.path(source)
        if not os.path.islink(path):
            _rename(command, source, target)
        command.write(target, COPY_TREE if os.path.isdir(path) else REPLACE, source=path)
        command.write(source, REMOVE)
    return Stream()


def link(command: Command) -> Stream:
    shell = command.shell
    for source, target in _pairs(command):
        place = paths.resolve(shell.path(target), shell.effects.links, follow_last=False)
        if command.has("symbolic") and command.name == "ln" and not command.has("relative"):
            source = paths.absolute(source, os.path.dirname(place), shell.scene.home)
        if not os.path.isdir(shell.path(source)):
            _rename(command, source, target)
        if not command.has("symbolic"):
            command.write(source, TOUCH)  # a second name is a way to change the file
        command.write(place, REMOVE)
        shell.effects.links[place] = paths.resolve(shell.path(source), shell.effects.links)
    return Stream()


def dd(command: Command) -> Stream:
    settings = dict(word.partition("=")[::2] for word in command.words)
    content = command.read(settings.get("if", "-"))
    if settings.get("of", "-") in access.STANDARD_OUTPUT:
        return content
    command.part.raise_to(HIGH)
    command.write(settings["of"], REPLACE, content)
    return Stream()


def tar(command: Command) -> Stream:
    words = list(command.words)
    if words and not words[0].startswith("-"):  # the old style: `tar czf out.tgz dir`
        letters, values = words[0], words[1:]
        words = []
        for letter in letters:
            takes_value = values and f"-{letter}" in command.args.spec.options
            words += [f"-{letter}", *([values.pop(0)] if takes_value else [])]
        command.args = Arguments(command.args.spec, words + values)
    args = command.args
    archive, base = args.last("archive", "-"), args.last("base", ".")
    if command.has("create"):
        listed = [name for file in args.all("list") for name in command.read(file).text().splitlines()]
        return _pack(
            command,
            archive,
            [os.path.join(base, name) if name[:1] != "~" else name for name in args.operands + listed],
        )
    if command.has("extract"):
        _unpack(command, base, args.operands)
    return unknown()


def zip_files(command: Command) -> Stream:
    """`zip`, `7z a` and `jar`: the archive, then its members. zip's `-x` takes all the words after it."""
    words = list(command.words)
    if position := next((i for i, word in enumerate(words) if word in ("-x", "--exclude")), 0):
        command.args = Arguments(command.args.spec, words[:position])
        command.args.values += [("exclude", word) for word in words[position + 1 :]]
    archive, *members = command.args.operands or ["-"]
    if command.has("names-from-stdin"):
        members += command.stdin.text().splitlines()
    return _pack(command, archive, members)


def pack_listed(command: Command) -> Stream:
    """`cpio -o` and `pax -w` pack the files named on standard input."""
    return _pack(command, "-", command.stdin.text().splitlines() + command.args.operands)


def unzip(command: Command) -> Stream:
    if not command.has("safe") or command.has("to-stdout"):
        _unpack(command, command.args.last("base", "."), command.args.operands[1:])
    return unknown()


def _pack(command: Command, archive: str, members: list[str]) -> Stream:
    for member in members:
        path = command.shell.path(member)
        keep = _keeper(command, member)
        if keep(paths.resolve(path, follow_last=False), False) and (
            command.has("recursive") or not os.path.isdir(path)
        ):
            command.read_tree(member, keep)
        if command.has("remove-source"):
            command.part.raise_to(HIGH)
            command.write(member, REMOVE)
    packed = Stream(marks.UNKNOWN, command.input().reads)
    if archive in access.STANDARD_OUTPUT:
        return packed
    command.write(archive, REPLACE, packed)
    return Stream()


def _unpack(command: Command, base: str, members: list[str]) -> None:
    if command.has("to-stdout"):
        for member in members:
            for read in command.read(member).reads:
                read.stored = True
        return
    command.part.raise_to(HIGH)
    command.write(base, TOUCH)
    for member in members:
        command.write(os.path.join(base, member), REPLACE)


def change_mode(command: Command) -> Stream:
    """`chmod` and `chown`. The first operand is the mode, unless that is written like a flag: `chmod -x`."""
    operands = command.args.operands
    is_mode_first = len(operands) > 1 and not os.path.lexists(command.shell.path(operands[0]))
    mode = operands[0] if is_mode_first else "-"
    only_grants = command.name != "chmod" or mode.lstrip("0")[:1] == "7" or not mode.strip("ugoa+rwxX,")
    for word in operands[is_mode_first:]:
        # A folder that cannot be entered takes away whatever is below it.
        command.write(word, TOUCH if only_grants else ALTER_TREE)
    return Stream()


def compress(command: Command) -> Stream:
    """`gzip FILE` replaces the file."""
    if not command.has("safe"):
        for word in command.args.operands:
            command.write(word, REMOVE)
    return command.output()
