"""One policy file: bytes in, checked plain data out, or an error naming file and line."""

from __future__ import annotations

import difflib
import os
import re
import tomllib
from typing import Any

from shield import globs
from shield.errors import PolicyError
from shield.files import decode_text
from shield.policy.schema import FORMAT_VERSION, Policy
from shield.policy.settings import Setting, Table

MAX_POLICY_BYTES = 1 << 20
_ITEM_KINDS = {"texts": "text", "globs": "glob", "regexes": "regex", "files": "file"}
_FLAG_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}

# The way to a value: table names, list positions and its key.
Trail = tuple[str | int, ...]


class _BadValue(Exception):
    def __init__(self, trail: Trail, problem: str) -> None:
        self.trail = trail
        self.problem = problem


def parse_policy(data: bytes, path: str, layer: str) -> dict[str, Any]:
    if len(data) > MAX_POLICY_BYTES:
        raise PolicyError(f"{path}: a policy file may hold at most {MAX_POLICY_BYTES >> 20} MiB")
    text = re.sub(r"\r+\n?", "\n", decode_text(data))
    try:
        document = tomllib.loads(text)
        if isinstance(version := document.get("version"), int) and version > FORMAT_VERSION:
            raise _BadValue(("version",), f"format {version} needs a newer Shield")
        return _Reader(path, layer).table(Policy, document, ())
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = int(place[1]) if place else len(text.splitlines())
        raise PolicyError(f"{path}:{line}: not valid TOML: {error}") from None
    except RecursionError:
        raise PolicyError(f"{path}: values are nested too deeply") from None
    except ValueError:
        raise PolicyError(f"{path}: a number is too long") from None
    except _BadValue as bad:
        key = ".".join(step for step in bad.trail if isinstance(step, str))
        raise PolicyError(f"{path}:{_line_of(text, bad.trail)}: {key}: {bad.problem}") from None


def _word(text: str) -> str:
    """A key or choice as Shield spells it, however it was typed."""
    return re.sub(r"[-\s]+", "_", text.strip().lower())


class _Reader:
    def __init__(self, path: str, layer: str) -> None:
        self.folder = os.path.dirname(path)
        self.layer = layer

    def table(self, schema: type[Table], raw: object, trail: Trail) -> dict[str, Any]:
        if not isinstance(raw, dict):
            raise _BadValue(trail, "expected a table")
        settings = schema.settings()
        values: dict[str, Any] = {}
        for typed, value in raw.items():
            key = _word(typed)
            if key not in settings:
                close = difflib.get_close_matches(key, settings, 1)
                hint = f"did you mean {close[0]}?" if close else f"known keys: {', '.join(settings)}"
                raise _BadValue((*trail, typed), f"unknown key; {hint}")
            if key in values:
                raise _BadValue((*trail, typed), "set twice")
            values[key] = self.value(settings[key], value, (*trail, typed))
        for key, declared in settings.items():
            if declared.required and key not in values:
                raise _BadValue(trail, f"{key} is missing")
        try:
            schema.check(values)
        except ValueError as error:
            raise _BadValue(trail, str(error)) from None
        return values

    def item(self, schema: type[Table], raw: object, trail: Trail) -> dict[str, Any]:
        try:
            return {**self.table(schema, raw, trail), "layer": self.layer}
        except _BadValue as bad:
            if isinstance(raw, dict) and "id" in raw:
                bad.problem = f"rule {raw['id']}: {bad.problem}"
            raise

    def value(self, declared: Setting, raw: object, trail: Trail) -> Any:
        kind = declared.kind
        items = raw if isinstance(raw, list) else [raw]
        if isinstance(kind, type):
            if declared.shape == "list":
                return [self.item(kind, item, (*trail, index)) for index, item in enumerate(items)]
            if declared.shape == "named" and isinstance(raw, dict):
                return {name: self.item(kind, item, (*trail, name)) for name, item in raw.items()}
            return self.table(kind, raw, trail)
        try:
            if isinstance(kind, str) and kind in _ITEM_KINDS:
                value = [self.scalar(_ITEM_KINDS[kind], item) for item in items]
            else:
                value = self.scalar(kind, raw)
            if declared.check:
                declared.check(value)
        except ValueError as error:
            raise _BadValue(trail, str(error)) from None
        return value

    def scalar(self, kind: str | tuple[str, ...], raw: object) -> Any:
        word = _word(str(raw))
        if isinstance(kind, tuple):
            if word not in kind:
                raise ValueError(f"expected one of {', '.join(kind)}")
            return word
        if kind == "flag":
            if word not in _FLAG_WORDS:
                raise ValueError("expected true or false")
            return _FLAG_WORDS[word]
        if kind == "count":
            if not word.isdecimal() or int(word) < 1:
                raise ValueError("expected a whole number from 1")
            return int(word)
        if kind == "number":
            if not re.fullmatch(r"\d+(\.\d+)?", word):
                raise ValueError("expected a number from 0")
            return int(word) if word.isdecimal() else float(word)
        return self.text(kind, raw)

    def text(self, kind: str, raw: object) -> str:
        if not isinstance(raw, str) or not raw.strip():
            raise ValueError("expected text in quotes, and not empty")
        if "\ufffd" in raw:
            raise ValueError("holds bytes that are not Unicode; save the file as UTF-8")
        if kind == "regex":
            check_regex(raw)
            return raw
        text = raw.strip()
        if kind == "glob":
            # A backslash before a name, a dot or `**` is a Windows separator, not an escape.
            text = re.sub(r"\\(?=[\w.*])", "/", text).removeprefix("./")
            globs.translate([text])
        elif kind == "file":
            return os.path.join(self.folder, os.path.expanduser(text))
        return text


def check_regex(pattern: str) -> None:
    """Raise ValueError, with RE2's reason, unless the pattern compiles."""
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        re2.compile(pattern, options)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace").partition(":")[0]
        raise ValueError(f"the pattern does not compile as RE2: {reason}") from None


def _line_of(text: str, trail: Trail) -> int:
    """Where a key stands, found by following its trail through the text: tomllib keeps no positions."""
    position, name = 0, ""
    for step in trail:
        if isinstance(step, str):
            name = step
        key = re.compile(
            rf"""^(?:[^#\n]*?[\[.{{,])?[ \t"']*({re.escape(name)})["' \t]*[\].=]""", re.MULTILINE
        )
        if isinstance(step, int):
            key = re.compile(rf"^[ \t]*\[\[[^\n]*({re.escape(name)})", re.MULTILINE)
        found = list(key.finditer(text, text.rfind("\n", 0, position) + 1))
        wanted = step if isinstance(step, int) else 0
        if wanted < len(found):
            position = found[wanted].start(1)
    return text.count("\n", 0, position) + 1
