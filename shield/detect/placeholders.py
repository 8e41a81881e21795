"""Tell a stand-in for a secret from a secret.

A real token that passed for one would leak, so each test is one that random characters almost never meet.
"""

from __future__ import annotations

import hashlib
import re

from shield.cache import load_data

# Longer values are keys and signed documents, which hold short words by chance.
LONGEST_PLACEHOLDER = 400
# With this many unpredictable characters a value is a secret, whatever else it holds.
SECRET_CHARACTERS = 20

_LONG_MARKERS = "example placeholder redacted changeme replace sample dummy invalid notreal notareal insert"
_SHORT_MARKERS = "your fake mock here todo"


def _spellings(words: str) -> str:
    return "|".join(f"{word}|{word.upper()}|{word.title()}" for word in words.split())


_MARKER = re.compile(
    (
        rf"{_spellings(_LONG_MARKERS)}|x{{7}}|X{{7}}|\.\.\.|\*\*\*"
        rf"|(?:^|[_-])(?:{_spellings(_SHORT_MARKERS)})(?:[_-]|$|(?i:api|key|token|secret))"
    ).encode()
)
_SEPARATOR = re.compile(rb"[^A-Za-z0-9]+")
_WORD = re.compile(rb"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_UNPRONOUNCEABLE = re.compile(
    rb"(?i)[^aeiouy]{5}|^[^aeiouy]+$|q[^u]|[jqvwxz][^aeiouy]{2}|[^aeiouy][jqxz][^aeiouy]"
)
_DIGITS_IN_WORD = re.compile(rb"[A-Za-z][0-9]+(?=[A-Za-z])")
_PREFIX = re.compile(rb"(?:https?://[^/]+/(?:[a-z]+/)*)?(?:[a-z]{1,12}[0-9]{0,2}[_.-]|[A-Z]{1,12}[_.-])*")


def is_placeholder(value: bytes) -> bool:
    """Whether a value in a credential's format is filler, words or a vendor's published example."""
    if is_documented_example(value):
        return True
    if len(value) > LONGEST_PLACEHOLDER:
        return is_patterned(value[-LONGEST_PLACEHOLDER:])
    return bool(_MARKER.search(value)) or is_patterned(value) or is_wording(value)


def example_digest(value: bytes) -> str:
    """How `rules/documented.toml` names a value without holding it."""
    return hashlib.sha256(value).hexdigest()[:16]


def is_documented_example(value: bytes) -> bool:
    return example_digest(value) in load_data("documented.toml")["examples"]


def is_patterned(value: bytes) -> bool:
    """Whether counting and repeating (`0000`, `abcd`, `a1b2c3`, `beefbeef`) make up the value."""
    prefix = _PREFIX.match(value)
    body = _SEPARATOR.sub(b"", value[prefix.end() if prefix else 0 :]).lower()
    predictable = len(_counted(body, stride=1, run=5) | _counted(body, stride=2, run=8) | _repeated(body))
    left = len(body) - predictable
    return predictable > 3 * left or (predictable >= max(left, 8) and left < SECRET_CHARACTERS)


def is_wording(value: bytes) -> bool:
    """Whether the value reads as words: `sk-put-the-key-in`, `hf_loadModelFromLocalCache`."""
    characters = len(_SEPARATOR.sub(b"", value))
    separated = [part for part in _SEPARATOR.split(value) if _WORD.fullmatch(part)]
    if _spoken_letters(separated) >= 0.6 * characters:
        return True
    # With only letter case between the words, chance forms some too: ask for more of them.
    joined = _WORD.findall(value)
    is_unbroken = len(_DIGITS_IN_WORD.findall(value)) <= 1
    return is_unbroken and _spoken_letters(joined, capitals=False) >= max(0.9 * characters, 20)


def _spoken_letters(words: list[bytes], capitals: bool = True) -> int:
    """The length of the pronounceable words, if they are several, not tiny, and a quarter vowels."""
    spoken = [
        word
        for word in words
        if 2 <= len(word) <= 14 and (capitals or not word.isupper()) and not _UNPRONOUNCEABLE.search(word)
    ]
    letters = b"".join(spoken).lower()
    vowels = sum(map(letters.count, b"aeiou"))
    return len(letters) if len(spoken) >= 3 and 3.5 * len(spoken) <= len(letters) <= 4 * vowels else 0


def _counted(body: bytes, stride: int, run: int) -> set[int]:
    """Positions in runs where each character equals or follows the one `stride` before it."""
    positions: set[int] = set()
    start = 0
    for index in range(stride, len(body)):
        before, current = body[index - stride], body[index]
        if current - before not in (0, 1) and (before, current) != (ord("9"), ord("0")):
            start = index - stride + 1
        elif index - start + 1 >= run:
            positions.update(range(index - run + 1, index + 1))
    return positions


def _repeated(body: bytes, length: int = 5) -> set[int]:
    """Positions in stretches that came earlier."""
    positions: set[int] = set()
    seen: set[bytes] = set()
    for index in range(len(body) - length + 1):
        stretch = body[index : index + length]
        if stretch in seen:
            positions.update(range(index, index + length))
        seen.add(stretch)
    return positions
