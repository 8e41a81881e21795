"""detect-secrets' provider patterns as rules. Read only when the database is compiled.

They rank below Shield's own rules and go through the same checks, so they add formats and undo nothing.
"""

from __future__ import annotations

import importlib
import re
from typing import Any

from shield.cache import read_toml
from shield.places import data_path

_SOURCE = "https://github.com/Yelp/detect-secrets/blob/v1.5.0/detect_secrets/plugins/{}.py"
_FIRST_GROUP = re.compile(r"(?<!\\)\((?!\?)")
_LOOK_AHEAD = re.compile(r"\(\?!(?:\\.|[^()\\])*\)")
_LOOK_BEHIND = r"(?:(?<=\W)|(?<=^))"


def provider_rules() -> list[dict[str, Any]]:
    """One rule for each plugin that `rules/providers.toml` lists."""
    return [_rule(entry) for entry in read_toml(data_path("rules", "providers.toml"))["provider"]]


def _rule(entry: dict[str, Any]) -> dict[str, Any]:
    module, _, name = entry["plugin"].partition(".")
    plugin = getattr(importlib.import_module(f"detect_secrets.plugins.{module}"), name)()
    patterns = [_converted(regex, entry, f"secret{number}") for number, regex in enumerate(plugin.denylist)]
    return {
        "id": "detect-secrets-" + module.replace("_", "-"),
        "name": plugin.secret_type,
        "pattern": r"\b" + "|".join(patterns),
        "check": "long_and_random",
        "generic": True,
        "source": _SOURCE.format(module),
        "revoke": "Revoke it at the provider that issued it.",
        **{key: entry[key] for key in ("trigger", "check", "level", "matches", "passes") if key in entry},
    }


def _converted(regex: re.Pattern[str], entry: dict[str, Any], group: str) -> str:
    """The pattern in RE2's syntax, with the whole secret in the named group."""
    pattern = _LOOK_AHEAD.sub("", regex.pattern.replace(_LOOK_BEHIND, ""))
    for old, new in entry.get("rewrite", ()):
        pattern = pattern.replace(old, new)
    tail = entry.get("tail", r"[\w-]*")
    if entry.get("grouped") and regex.groups:
        pattern = _FIRST_GROUP.sub(f"(?P<{group}>", pattern, count=1)
    else:
        pattern = f"(?P<{group}>{pattern}{tail})"
    return f"(?{'i' if regex.flags & re.IGNORECASE else ''}:{pattern})"
