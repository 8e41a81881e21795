"""From a rule's hit to its exact matches, with RE2."""

from __future__ import annotations

import re2

from shield.model import BLOCK, WARN, Match

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# The level of a match that is known to be harmless, and so outranks guesses about the same text.
PASS = "pass"

# What a leading \b stands for: also the end of an escape, whose last character is a letter or a digit.
_WORD_START = r"(?:^|[^0-9A-Za-z]|\\[nrtbf0]|%[0-9A-Fa-f]{2}|\\u[0-9A-Fa-f]{4}|\\x[0-9A-Fa-f]{2}|\[[0-9;]*m)"
_CASELESS = "(?i)"
# How far before its first hit a match of several lines may begin.
_LOOK_BACK = 16 << 10

_compiled: dict[str, Any] = {}


def compile_regex(pattern: str) -> Any:
    """An RE2 pattern over bytes, in which every byte is a character."""
    if pattern not in _compiled:
        options = re2.Options()
        options.log_errors = False
        if pattern.isascii() and "\\p" not in pattern.lower() and "\\x{" not in pattern:
            options.encoding = re2.Options.Encoding.LATIN1
        _compiled[pattern] = re2.compile(pattern.encode(), options)
    return _compiled[pattern]


def _split(pattern: str) -> tuple[str, bool, str]:
    """A pattern's leading flag, whether it must start a word, and the rest."""
    flag = _CASELESS if pattern.startswith(_CASELESS) else ""
    rest = pattern.removeprefix(flag)
    return flag, rest.startswith(r"\b"), rest.removeprefix(r"\b")


def trigger_of(rule: dict[str, Any]) -> str:
    """The rule's pattern for Hyperscan."""
    flag, _, body = _split(rule["pattern"])
    return str(rule.get("trigger", flag + body))


def rule_matches(rule: dict[str, Any], text: bytes, first_hit: int) -> Iterator[Match]:
    """A built-in rule's matches in the text. Those that pass have the level PASS."""
    from shield.detect.checks.common import ONLY_WARN, is_mid_random_run

    flag, starts_word, body = _split(rule["pattern"])
    regex = compile_regex(f"(?m){flag}{_WORD_START if starts_word else ''}({body})")
    groups = [number for name, number in regex.groupindex.items() if name.startswith(b"secret")]
    position = text.rfind(b"\n", 0, max(first_hit - _LOOK_BACK, 0)) + 1
    while found := regex.search(text, position):
        start, end = found.span(next((group for group in groups if found.start(group) >= 0), 1))
        # The separator after one value may be the word start of the next.
        position = max(end, position + 1)
        value = text[start:end]
        if starts_word and start == found.start(1) and is_mid_random_run(text, start):
            continue
        level, why = _weigh(rule, value, text, start)
        if level == ONLY_WARN:
            yield Match(rule["id"], WARN, start, end, value, why)
            level = PASS
        yield Match(rule["id"], level or PASS, start, end, value, why)


def _weigh(rule: dict[str, Any], value: bytes, text: bytes, start: int) -> tuple[str | None, str]:
    from shield.detect.placeholders import is_placeholder

    level = rule.get("level", BLOCK)
    if level == PASS or is_placeholder(value):
        return PASS, ""
    if "check" not in rule:
        return level, ""
    from shield.detect.checks.registry import CHECKS

    checked, why = CHECKS[rule["check"]](value, text, start)
    return (level if checked == BLOCK else checked), why
