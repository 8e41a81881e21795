"""Patterns for credentials with no prefix, which only their vendor's name gives away."""

from __future__ import annotations

from typing import Any

# `DATADOG_API_KEY`, `Datadog(api_key`, or `datadog:` with `api_key` on the next line.
BETWEEN_VENDOR_AND_NOUN = r"""[\w\s.:(\[{'"-]{0,32}?"""
NOUN = r"(?i:key|token|secret|password)"
QUOTE = r"""\\*["'`]"""
ASSIGNMENT = rf"(?:{QUOTE})?\]?(?:[ \t]*(?::=|=>|[:=>])[ \t]*|,[ \t]*{QUOTE}|\({QUOTE}|[ \t]+)(?:{QUOTE})?"
# A value that goes on is a longer secret, a file name or a call.
END = r"(?:[^\w+/=.(-]|\.(?:\s|$)|$)"


def complete(rule: dict[str, Any]) -> dict[str, Any]:
    """Give a rule written as `vendor` and `value` its pattern, trigger and check."""
    if "vendor" not in rule:
        return rule
    vendor = f"(?i:{rule['vendor']})"
    name = vendor + BETWEEN_VENDOR_AND_NOUN + NOUN
    return {
        "pattern": f"{name}{ASSIGNMENT}(?P<secret>{rule['value']}){END}",
        "trigger": vendor,
        "check": "named_value",
        **rule,
    }
