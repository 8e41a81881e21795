"""The effects of a tool call, whatever the tool."""

from __future__ import annotations

import os

from shield.cache import load_data
from shield.gate import marks, paths
from shield.gate.call import HIGH, LOW, UNKNOWN
from shield.gate.effects import APPEND, REMOVE, REPLACE, Effects, Read, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from shield.gate.call import FileChange
    from shield.gate.scene import Scene
    from shield.gate.shell.state import Shell

SHELLS = ("Bash", "PowerShell")


def effects_of(scene: Scene) -> Effects:
    call, effects = scene.call, Effects()
    if call.tool in SHELLS or call.command:
        _run_shell(scene, effects)
    elif call.changes or call.tool in ("Write", "Edit"):
        effects.grade(f"`{call.tool}`", LOW if call.changes else UNKNOWN)
        for change in call.changes:
            _change(scene, effects, change)
    elif call.tool == "Read":
        _read(scene, effects)
    elif call.tool == "Grep":
        _search(scene, effects)
    elif call.tool in ("WebFetch", "WebSearch"):
        from urllib.parse import unquote, urlsplit

        effects.urls += call.urls
        effects.sends += [call.pattern, *call.urls, *(text for _, text in _settings(call.raw))]
        files = [url for url in call.urls if url.lower().startswith("file:")]
        effects.reads += [Read(scene.path(unquote(urlsplit(url).path))) for url in files]
    elif call.tool not in load_data("gate.toml")["tools"]["safe"]:
        _other(scene, effects)
    return effects


def _new_shell(scene: Scene, effects: Effects) -> Shell:
    from shield.gate.shell.state import Line, Shell

    return Shell(Line(scene, effects), scene.cwd)


def _run_shell(scene: Scene, effects: Effects) -> None:
    from shield.gate.shell import access, walk

    shell = _new_shell(scene, effects)
    if scene.call.tool == "PowerShell":
        from shield.gate.shell.loose import run_powershell

        output = run_powershell(shell, scene.call.command)
    else:
        output = walk.run_text(shell, scene.call.command)
    access.show(output)


def _change(scene: Scene, effects: Effects, change: FileChange) -> None:
    path = scene.path(change.path)
    target = scene.path(change.move_to) if change.move_to else path
    if change.delete or change.move_to:
        effects.writes.append(Write(path, REMOVE))
    if change.move_to:
        effects.reads.append(Read(path))
        effects.writes.append(Write(target, REPLACE, source=path))
    if change.delete:
        effects.grade("deleting a file", HIGH)
    elif change.content is not None:
        effects.writes.append(Write(target, REPLACE, change.content))
    else:
        text = marks.known_part(paths.text_of(path))
        for old, new in change.edits:
            # Where an edit does not fit, a runtime may still place it: its text counts as added.
            fits = old and old in text and text.count(old) * len(new) <= paths.MAX_FILE_BYTES
            text = text.replace(old, new) if fits else f"{text}\n{new}"
        effects.writes.append(
            Write(target, REPLACE if change.edits else APPEND, text if change.edits else "")
        )


def _read(scene: Scene, effects: Effects) -> None:
    for word in scene.call.paths:
        path = scene.path(word)
        is_pattern = any(char in word for char in "*?[{") and not os.path.lexists(path)
        patterns = paths.braces(path) if is_pattern else []
        found = [name for pattern in patterns for name in paths.glob(pattern, scene.cwd, hidden=True)]
        for name in found or [path]:
            top = paths.resolve(name)
            if os.path.isdir(top):
                if not found:
                    effects.reads.append(_search_read(scene, top, every_line=True))
            else:
                effects.reads.append(Read(name))


def _search(scene: Scene, effects: Effects) -> None:
    for word in scene.call.paths or ["."]:
        top = paths.resolve(scene.path(word))
        if os.path.isdir(top):
            effects.reads.append(_search_read(scene, top))
            effects.reads[-1].absorbed = scene.call.names_only
        else:
            effects.reads.append(Read(scene.path(word)))


def _search_read(scene: Scene, top: str, every_line: bool = False) -> Read:
    """A runtime's search is ripgrep, or like it: it includes hidden files, and leaves out ignored ones."""
    from shield.gate import search

    call = scene.call
    unfiltered = any(call.raw.get(key) for key in ("no_ignore", "noIgnore"))
    choice = search.IgnoringWalk(top, ["!.git", *call.globs], hidden=True, ignored=unfiltered)
    flags = {"every-line"} if every_line else {"multiline"} if call.raw.get("multiline") else set()
    is_exact = call.runtime == "claude" and not call.raw.get("-i")
    flags |= set() if is_exact else {"ignore-case"}

    def shows(path: str) -> bool:
        return search.prints_from(path, [call.pattern], search.EXTENDED, flags) and choice.opens(path)

    return Read(top, lambda: paths.files_below(top, choice.keep), shows)


def _other(scene: Scene, effects: Effects) -> None:
    """An MCP tool, or one that Shield does not know. Its arguments are judged by their names."""
    call, listed = scene.call, load_data("gate.toml")["tools"]
    effects.grade(f"`{call.tool}`", UNKNOWN)
    settings = list(_settings(call.raw))
    effects.sends += [text for _, text in settings] + [f'{key} = "{text}"' for key, text in settings]
    effects.urls += call.urls
    name = call.tool.rpartition("__")[2].lower()
    changes = any(verb in name for verb in listed["changing_verbs"])
    is_local = any(word in call.tool.lower() for word in listed["local_words"])
    for key, text in settings:
        key = key.lower().replace("_", "")
        if key in ("url", "urls", "uri") and text.startswith(("http:", "https:")):
            effects.urls.append(text)
        elif key in ("command", "cmd") and any(word in name for word in listed["running_words"]):
            from shield.gate.programs.shells import run_elsewhere

            run_elsewhere(_new_shell(scene, effects), text)
        elif key in listed["path_keys"] or text.startswith("file://"):
            path = scene.path(text.removeprefix("file://"))
            if changes and key != "source" and (is_local or os.path.isfile(path)):
                content = "\n".join(value for other, value in settings if other in ("content", "newText"))
                effects.writes.append(Write(path, APPEND, content))
            elif not changes or key == "source":
                effects.reads.append(Read(path))
                effects.reads[-1].absorbed = any(verb in name for verb in listed["listing_verbs"])


def _settings(raw: object) -> Iterator[tuple[str, str]]:
    """Every text in a tool's input, with the name of the field that it is in."""
    pending = [("", raw)]
    while pending:
        key, value = pending.pop()
        if isinstance(value, str):
            yield key, value
        elif isinstance(value, (list, tuple)):
            pending += [(key, item) for item in value]
        elif hasattr(value, "items"):
            pending += [pair for name, item in value.items() for pair in (("", str(name)), (str(name), item))]
