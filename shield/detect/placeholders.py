"""Tell a stand-in for a secret from a secret.

A real token that passed for one would leak, so each test is one that random characters almost never meet.
"""

from __future__ import annotations

import functools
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
_RAISED = bytes((byte + 128) % 256 for byte in range(256))
# The same character, the next one, or back from 9 to 0.
_COUNTING_STEPS = bytes(ord("+" if step - 128 in (0, 1, -9) else " ") for step in range(256))
_PREFIX = re.compile(rb"(?:https?://[^/]+/(?:[a-z]+/)*)?(?:[a-z]{1,12}[0-9]{0,2}[_.-]|[A-Z]{1,12}[_.-])*")


def is_placeholder(value: bytes) -> bool:
    """Whether a value in a credential's format is filler, words or a vendor's published example."""
    return is_documented_example(value) or _is_filler(value)


@functools.lru_cache(maxsize=256)
def _is_filler(value: bytes) -> bool:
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
    if characters < 20 or len(_DIGITS_IN_WORD.findall(value)) > 1:
        return False
    return _spoken_letters(_WORD.findall(value), capitals=False) >= max(0.9 * characters, 20)


def _spoken_letters(words: list[bytes], capitals: bool = True) -> int:
    """The length of the pronounceable words, if they are several, not tiny, and a quarter vowels."""
    if len(words) < 3:
        return 0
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
    # As big numbers, all the characters are subtracted at once. Each step is at least 1, so none borrows.
    earlier, later = body[:-stride], body[stride:]
    steps = (int.from_bytes(later.translate(_RAISED)) - int.from_bytes(earlier)).to_bytes(len(later))
    marks = steps.translate(_COUNTING_STEPS)
    if marks.find(b"+" * (run - stride)) < 0:
        return set()
    stretches = re.finditer(rb"\+{%d,}" % (run - stride), marks)
    return {index for stretch in stretches for index in range(stretch.start(), stretch.end() + stride)}


def _repeated(body: bytes, length: int = 5) -> set[int]:
    """Positions in stretches that came earlier."""
    positions: set[int] = set()
    if len(set(zip(*[body[shift:] for shift in range(length)], strict=False))) > len(body) - length:
        return positions
    seen: set[bytes] = set()
    for index in range(len(body) - length + 1):
        stretch = body[index : index + length]
        if stretch in seen:
            positions.update(range(index, index + length))
        seen.add(stretch)
    return positions
