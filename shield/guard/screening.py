"""Passing over the many small texts in which no pattern fires.

A history is mostly changes of a few lines. One pass over a hundred of them costs a tenth of a hundred passes.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from typing import TypeVar

    from shield.detect.detector import Detector

    Item = TypeVar("Item")

_GROUP_ITEMS = 128
_GROUP_MEMORY = 4 << 20


def screened(
    detector: Detector, items: Iterable[tuple[Item, Sequence[bytes] | None, int]]
) -> Iterator[tuple[Item, list[int] | None]]:
    """The items that may hold a secret, in order, each with the positions of its texts that may.

    An item comes with the texts that a scan would read (None: scan it anyway), and with the memory it holds.
    """
    group: list[tuple[Item, Sequence[bytes] | None]] = []
    memory = 0
    for item, texts, size in items:
        group.append((item, texts))
        memory += size
        if len(group) == _GROUP_ITEMS or memory > _GROUP_MEMORY:
            yield from _screen(detector, group)
            group, memory = [], 0
    yield from _screen(detector, group)


def _screen(
    detector: Detector, group: list[tuple[Item, Sequence[bytes] | None]]
) -> Iterator[tuple[Item, list[int] | None]]:
    waiting = sorted(detector.suspects([text for _, texts in group for text in texts or ()]), reverse=True)
    end = 0
    for item, texts in group:
        if texts is None:
            yield item, None
            continue
        first, end = end, end + len(texts)
        positions = []
        while waiting and waiting[-1] < end:
            positions.append(waiting.pop() - first)
        if positions:
            yield item, positions
