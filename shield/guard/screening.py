"""Passing over the many small texts in which no pattern fires.

A history is mostly changes of a few lines. One pass over a hundred of them costs a tenth of a hundred passes.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import TypeVar

    from shield.detect.detector import Detector

    Item = TypeVar("Item")

_GROUP_ITEMS = 128
_GROUP_MEMORY = 4 << 20


def worth_scanning(detector: Detector, items: Iterable[tuple[Item, bytes | None, int]]) -> Iterator[Item]:
    """The items that may hold a secret, in order.

    Each comes with all its text that a scan would read (None: scan it anyway), and with the memory it holds.
    """
    group: list[tuple[Item, bytes | None]] = []
    memory = 0
    for item, text, size in items:
        group.append((item, text))
        memory += size
        if len(group) == _GROUP_ITEMS or memory > _GROUP_MEMORY:
            yield from _screen(detector, group)
            group, memory = [], 0
    yield from _screen(detector, group)


def _screen(detector: Detector, group: list[tuple[Item, bytes | None]]) -> list[Item]:
    suspects = detector.suspects([text or b"" for _, text in group])
    return [item for number, (item, text) in enumerate(group) if text is None or number in suspects]
