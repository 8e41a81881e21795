"""Users' own detect-secrets plugins, named by `scan.plugins`. Their `verify` is never called."""

from __future__ import annotations

import functools
import inspect
import re
from collections.abc import Iterator
from typing import Any

from detect_secrets.plugins.base import BasePlugin
from detect_secrets.util.importlib import import_file_as_module

from shield.errors import PolicyError, explain
from shield.model import BLOCK, Match


def plugin_matches(files: list[str], text: bytes, path: str) -> list[Match]:
    """What the plugins in those files find, a line at a time, as detect-secrets gives text to them."""
    matches: list[Match] = []
    for file in files:
        for plugin in load_plugins(file):
            try:
                matches += _matches(plugin, text, path)
            except (Exception, SystemExit) as error:  # its message may quote the line
                raise PolicyError(
                    f"{file}: the plugin {type(plugin).__name__} failed: {explain(error)}"
                ) from None
    return matches


@functools.cache
def load_plugins(file: str) -> list[Any]:
    """An instance of each plugin class that the file defines."""
    try:
        module = import_file_as_module(file)
        plugins: list[Any] = [
            _offline(member)()
            for _, member in inspect.getmembers(module, inspect.isclass)
            if issubclass(member, BasePlugin)
            and member.__module__ == module.__name__
            and not inspect.isabstract(member)
        ]
    except SyntaxError as error:
        raise PolicyError(f"{file}:{error.lineno}: cannot load the plugin: {error.msg}") from None
    except (Exception, SystemExit) as error:
        cause = (
            f"it imports {error.name}, which is missing" if isinstance(error, ImportError) else explain(error)
        )
        raise PolicyError(f"{file}: cannot load the plugin: {cause}") from None
    if not plugins:
        raise PolicyError(f"{file} defines no detect-secrets plugin")
    return plugins


def _offline(plugin: type) -> type:
    """detect-secrets calls `verify` if its process-wide settings, which a host program may share, say so."""
    return type(plugin.__name__, (plugin,), {"verify": BasePlugin.verify})


def rule_id(plugin: Any) -> str:
    return "plugin-" + re.sub(r"[\W_]+", "-", plugin.secret_type.lower()).strip("-")


def _matches(plugin: Any, text: bytes, path: str) -> Iterator[Match]:
    rule = rule_id(plugin)
    offset = 0
    for number, line in enumerate(text.splitlines(keepends=True), 1):
        content = line.rstrip(b"\r\n")
        for value in _values(plugin, content.decode("utf-8", "replace"), number, path):
            # A plugin may give a value that it derived from the line: then the line stands for it.
            spans = [found.span() for found in re.finditer(re.escape(value), content)] or [(0, len(content))]
            yield from (Match(rule, BLOCK, offset + start, offset + end, value) for start, end in spans)
        offset += len(line)


def _values(plugin: Any, line: str, number: int, path: str) -> list[bytes]:
    secrets = plugin.analyze_line(filename=path, line=line, line_number=number)
    return sorted(secret.secret_value.encode() for secret in secrets if secret.secret_value)
