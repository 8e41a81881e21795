"""grep, ripgrep and their kind."""

from __future__ import annotations

from shield.gate import marks, paths, search
from shield.gate.shell.stream import Stream, joined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.shell.command import Command


def query(command: Command) -> tuple[list[str], str, set[str]]:
    """A search's patterns, their syntax, and the flags that say how they match."""
    patterns = command.args.all("program")
    if command.args.all("program-file"):
        patterns.append(marks.UNKNOWN)
    syntax = next((name for name in (search.FIXED, search.EXTENDED) if command.has(name)), search.BASIC)
    return patterns, syntax, command.args.flags | set(command.args.spec.traits)


def grep(command: Command) -> Stream:
    args = command.args
    included, excluded, excluded_folders = (
        args.all(role) for role in ("include", "exclude", "exclude-folder")
    )

    is_filtered = included or excluded or excluded_folders

    def keep(path: str, is_folder: bool) -> bool:
        name = paths.slashed(path).rpartition("/")[2]
        if is_folder:
            return not any(paths.wildcard(pattern.rstrip("/"), name) for pattern in excluded_folders)
        if any(paths.wildcard(pattern, name) for pattern in excluded):
            return False
        return not included or any(paths.wildcard(pattern, name) for pattern in included)

    if command.has("recursive") or "recurse" in args.all("directories"):
        for word in args.all("file") or ["."]:
            command.read_tree(
                word, keep if is_filtered else None, lambda path: search.prints_from(path, *query(command))
            )
        return _output(command, args.all("file") or ["."])
    for word in args.all("file"):
        if keep(word, False):
            _read(command, word)
    return _output(command, args.all("file"))


def ripgrep(command: Command) -> Stream:
    args = command.args
    unrestricted = sum(word.count("u") for word in command.words if word[:1] == "-" and word[1:].isalpha())
    filters = [
        *args.all("glob"),
        *(f"*.{{{name},{name}x}}" for name in args.all("type") if name not in _BROAD),
    ]
    hidden, ignored = command.has("hidden") or unrestricted > 1, command.has("ignored") or unrestricted > 0

    def walk_of(word: str) -> search.IgnoringWalk:
        top = paths.resolve(command.shell.path(word), command.shell.effects.links)
        return search.IgnoringWalk(top, filters, hidden, ignored)

    if command.has("list-files"):
        walks, line = list(map(walk_of, args.operands or ["."])), command.shell.line
        return Stream(
            marks.UNKNOWN, produce=lambda: line.list_names(p for each in walks for p in each.files())
        )
    files = args.all("file") or ([] if command.stdin.sketch else ["."])
    for word in files:
        choice = walk_of(word)

        def shows(path: str, choice: search.IgnoringWalk = choice) -> bool:
            return search.prints_from(path, *query(command)) and choice.opens(path)

        if word == "-" or choice.is_folder:
            command.read_tree(word, choice.keep, shows)
        else:
            _read(command, word)
    return _output(command, files)


# File types whose files do not end in the type's name.
_BROAD = ("all", "sh", "config", "yaml", "tf")


def _read(command: Command, word: str) -> None:
    """A file that is named is exposed whatever the pattern. One of many from a glob, only if it matches."""
    stream = command.read(word)
    if word in command.shell.line.listed:
        for read in stream.reads:
            read.shows = lambda path: search.prints_from(path, *query(command))


def _output(command: Command, files: list[str]) -> Stream:
    source = command.input()
    if command.has("names", "digest"):
        # With `-f FILE`, nothing of that file comes out either.
        source.absorb()
        return Stream(marks.UNKNOWN, produce=lambda: _matching_names(command, source, files))
    if command.has("only-matching") and (names := command.names_only()):
        return names
    if command.inputs:
        return Stream(
            marks.obscured(joined([source, command.stdin]).sketch), source.reads, hints=source.hints
        )

    def selected(text: str) -> str:
        selects = search.line_matcher(*query(command)) if not command.args.all("context") else None
        if selects is None:
            return text + marks.UNKNOWN
        lines = text.splitlines()
        kept = [line for line in lines if selects(marks.known_part(line)) or _may_match(command, line)]
        return "".join(line + "\n" for line in kept)

    # Loading a regular expression engine is worth it only where secrets or a consumer depend on it.
    if marks.secrets_in(source.sketch) and not source.produce:
        return source.through(selected)
    return Stream(marks.obscured(source.sketch), source.reads, lambda: selected(source.text()), source.hints)


def _may_match(command: Command, line: str) -> bool:
    """Whether a line that is not wholly known may be selected by the unknown part."""
    names = marks.secrets_in(line)
    values = [command.shell.scene.environ.get(name) for name in names]
    if not names or not line.startswith(names[0] + "="):
        return not marks.is_known(line)
    selects = search.line_matcher(*query(command))
    return selects is None or any(value and selects(f"{names[0]}={value}") for value in values)


def _matching_names(command: Command, source: Stream, files: list[str]) -> str:
    if not command.has("names") or not files:
        return marks.UNKNOWN
    candidates = [path for read in source.reads for path in (read.below() if read.below else [read.path])]
    found = (
        path for path in candidates if command.has("without") or search.prints_from(path, *query(command))
    )
    return command.shell.line.list_names(found)
