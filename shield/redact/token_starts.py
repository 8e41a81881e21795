"""How the built-in rules' tokens begin, as read from the rules' own examples."""

from __future__ import annotations

import binascii
import functools
import os
import re

from shield import cache, places

# The fixed text that runs straight into an example's first random part.
_PREFIX = re.compile(r"([A-Za-z][\w.-]{1,31})\{\{")
_ALWAYS = (b"-----BEGIN", b"eyJ", b"PuTTY-User-Key-File-")
# Where a token may begin within a word: at a boundary, or after an escape such as \n or %3D.
_BOUNDARY = re.compile(rb"(?<![0-9A-Za-z])|(?<=\\[nrt])|(?<=%[0-9A-Fa-f]{2})")
_DISTINCTIVE = 4


def token_start(word: bytes) -> int:
    """Where in a word a token may have begun; else the word's length."""
    if word.endswith(b"/s"):  # a rate, at the end of a progress line
        return len(word)
    prefixes, beginnings = _prefixes()
    found = [word.find(prefix) for prefix in prefixes if len(prefix) >= _DISTINCTIVE and prefix in word]
    for boundary in _BOUNDARY.finditer(word):
        rest = word[boundary.start() :]
        if rest in beginnings or (rest.startswith(prefixes) and not rest.isalpha()):
            found.append(boundary.start())
    return min(found, default=len(word))


@functools.cache
def _prefixes() -> tuple[tuple[bytes, ...], frozenset[bytes]]:
    folder = places.data_path("rules", "formats")
    key = cache.stamp(__file__, *(os.path.join(folder, name) for name in sorted(os.listdir(folder))))
    prefixes = tuple(cache.cached("token-starts", key, _read_prefixes))
    return prefixes, frozenset(prefix[:size] for prefix in prefixes for size in range(1, len(prefix) + 1))


def _read_prefixes() -> list[bytes]:
    from shield.detect.catalog import read_rules

    examples = [example for rule in read_rules() for example in rule.get("matches", ())]
    found = (_PREFIX.search(example, 0, example.find("{{") + 2) for example in examples)
    prefixes = {prefix[1].encode() for prefix in found if prefix}.union(_ALWAYS)
    encoded = {binascii.b2a_base64(prefix[:3], newline=False) for prefix in prefixes if len(prefix) >= 3}
    return sorted(prefixes | encoded)
