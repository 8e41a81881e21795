"""Letter statistics of real identifiers and prose, which tell words from random characters."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from shield.detect.judge.surprise import ALPHABET_SIZE, SYMBOLS, UNITS_PER_BIT

_WORD = re.compile(rb"\b[A-Za-z][a-z_]{2,}(?:[A-Z][a-z]{2,})*\b")
_SMOOTHING = 30


def fit_spelling(projects: Iterable[Iterable[bytes]]) -> bytes:
    """The cost of each letter after two symbols. Only words that several projects share are counted."""
    users: Counter[bytes] = Counter()
    for texts in projects:
        users.update({word for text in texts for word in _WORD.findall(text)})
    counts = np.zeros((ALPHABET_SIZE,) * 3)
    for word, projects_using in users.items():
        if projects_using >= 2:
            symbols = b"\0\0" + word.translate(SYMBOLS)
            for trigram in zip(symbols, symbols[1:], symbols[2:], strict=False):
                counts[trigram] += projects_using
    counts[:, :, 0] = 0
    pairs = counts.sum(axis=0) + 1
    fallback = pairs / pairs.sum(axis=1, keepdims=True)
    chances = (counts + _SMOOTHING * fallback) / (counts.sum(axis=2, keepdims=True) + _SMOOTHING)
    return bytes(np.clip(-np.log2(chances) * UNITS_PER_BIT, 0, 255).round().astype(np.uint8).flat)
