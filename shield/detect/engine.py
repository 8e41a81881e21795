"""Hyperscan: many patterns, one pass."""

from __future__ import annotations

import _thread

from shield.native import load_extension

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

hyperscan = load_extension("hyperscan", "_hs_ext")


def compile_patterns(
    patterns: Sequence[bytes], once: int = 0, literal: bool = False, caseless: bool = False
) -> bytes:
    """A serialised database. The first `once` patterns report only their first hit in a text."""
    base = (0 if literal else hyperscan.HS_FLAG_MULTILINE) | (hyperscan.HS_FLAG_CASELESS if caseless else 0)
    flags = [base | (hyperscan.HS_FLAG_SINGLEMATCH if index < once else 0) for index in range(len(patterns))]
    database = hyperscan.Database(mode=hyperscan.HS_MODE_BLOCK)
    database.compile(expressions=list(patterns), ids=list(range(len(patterns))), flags=flags, literal=literal)
    serialised: bytes = hyperscan.dumpb(database)
    return serialised


class Engine:
    """A loaded database, usable from several threads at once."""

    def __init__(self, serialised: bytes) -> None:
        self._database = hyperscan.loadb(serialised, hyperscan.HS_MODE_BLOCK)
        self._local = _thread._local()
        self._local.scratch = hyperscan.Scratch(self._database)  # fails here if built for another CPU

    def hits(self, text: bytes) -> list[tuple[int, int]]:
        """Each hit as (pattern index, end offset)."""
        try:
            scratch = self._local.scratch
        except AttributeError:
            scratch = self._local.scratch = hyperscan.Scratch(self._database)
        found: list[tuple[int, int]] = []
        self._database.scan(text, _collect, 0, found, scratch)
        return found


def _collect(index: int, start: int, end: int, flags: int, found: list[tuple[int, int]]) -> None:
    found.append((index, end))
