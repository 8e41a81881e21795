"""Patterns for credentials with no prefix, which only their vendor's name gives away."""

from __future__ import annotations

from typing import Any

# `DATADOG_API_KEY`, `Datadog(api_key`, or `datadog:` with `api_key` on the next line.
_NAME_CHARACTER = r"""[\w\s.:(\[{'"-]"""
_NOUN = r"(?i:key|token|secret|password)"
_QUOTE = r"""\\*["'`]"""
# `= `, `": "`, `"] => `, `", "` or `("`. A space alone counts after an identifier, not in a sentence.
_OPERATOR = rf"[ \t]*(?::=|=>|[:=>])[ \t]*|[,(][ \t]*{_QUOTE}"
_ASSIGNED = rf"{_NOUN}(?:{_QUOTE})?\]?(?:{_OPERATOR})|[_-]{_NOUN}[ \t]+"
# A value that goes on is a longer secret, a file name or a call.
_END = r"(?:[^\w+/=.(-]|\.(?:\s|$)|$)"
# The same in short, for Hyperscan, where the exact form is slow to compile.
_ROUGHLY_ASSIGNED = rf"""{_NOUN}[ \t\\"'`\]:=>,(]+"""


def complete(rule: dict[str, Any]) -> dict[str, Any]:
    """Give a rule written as `vendor` and `value` its pattern, trigger and check."""
    if "vendor" not in rule:
        return rule
    name = f"(?i:{rule['vendor']}){_NAME_CHARACTER}{{0,32}}?"
    return {
        "pattern": f"{name}(?:{_ASSIGNED})(?:{_QUOTE})?(?P<secret>{rule['value']}){_END}",
        "trigger": f"{name}{_ROUGHLY_ASSIGNED}{rule['value']}",
        "check": "named_value",
        **rule,
    }
