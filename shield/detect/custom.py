"""Rules from policy. They run on RE2 alone, so that any pattern takes linear time."""

from __future__ import annotations

import math

from shield.detect.patterns import compile_regex
from shield.model import Match

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from shield.policy.schema import CustomRule


def custom_matches(rules: list[CustomRule], text: bytes, path: str) -> Iterator[Match]:
    lowered = text.lower() if any(rule.keywords for rule in rules) else b""
    for rule in rules:
        if rule.keywords and not any(word.lower().encode() in lowered for word in rule.keywords):
            continue
        if rule.path and not compile_regex(rule.path).search(path.encode("utf-8", "surrogateescape")):
            continue
        regex = compile_regex(rule.pattern)
        chosen = regex.groupindex.get(b"secret", rule.secret_group)
        groups = [*range(1, regex.groups + 1), 0] if chosen is None else [int(chosen)]
        for found in regex.finditer(text):
            start, end = next((found.span(group) for group in groups if found.group(group)), (0, 0))
            if end > start and (not rule.entropy or _entropy(text[start:end]) > rule.entropy):
                yield Match(rule.id, rule.level, start, end, text[start:end])


def _entropy(value: bytes) -> float:
    """Shannon entropy, in bits a byte."""
    shares = (value.count(byte) / len(value) for byte in set(value))
    return -sum(share * math.log2(share) for share in shares)
