"""Spreading a scan over the cores. Forked workers inherit the loaded rules, so they start at once."""

from __future__ import annotations

import marshal
import os
import sys
import time

from shield.cores import usable_cores
from shield.errors import ShieldError, explain
from shield.guard.scanner import bounded
from shield.guard.sighting import Sighting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import NoReturn, TypeVar

    from tqdm import tqdm

    Item = TypeVar("Item")

# With its git processes each takes about 20 MB, and a scan is to stay under 200.
MAX_WORKERS = 8
# Batch numbers wait in a pipe as two bytes each, and every platform's pipe holds this many.
_MAX_BATCHES = 2048
_BATCHES_PER_WORKER = 3
_WELL_FILLED = 4
_PROGRESS_DELAY = 1.0
_SIGKILL = 9

_busy: list[bool] = []


def scan_in_batches(
    scan: Callable[[Sequence[Item]], list[Sighting]], items: Sequence[Item], sizes: tuple[int, int], unit: str
) -> list[Sighting]:
    """Scan the items in batches whose size lies between `sizes`. The sightings keep the items' order."""
    if _busy or len(items) <= sizes[0]:
        return scan(items) if items else []
    workers = min(usable_cores(), MAX_WORKERS)
    count = _batch_count(len(items), workers, *sizes)
    batches = [items[len(items) * n // count : len(items) * (n + 1) // count] for n in range(count)]
    queue, queue_in = os.pipe()
    os.write(queue_in, b"".join(number.to_bytes(2) for number in range(count)))
    os.close(queue_in)

    def work(report: Callable[[int], None]) -> list[tuple[int, Sighting]]:
        numbers: dict[int, int] = {}

        def sightings() -> Iterator[Sighting]:
            while ticket := os.read(queue, 2):
                number = int.from_bytes(ticket)
                report(len(items) * number // count)
                for sighting in scan(batches[number]):
                    numbers[id(sighting)] = number
                    yield sighting

        return [(numbers.get(id(sighting), count), sighting) for sighting in bounded(sightings())]

    children: dict[int, int] = {}
    progress = _Progress(len(items), unit)
    _busy.append(True)
    try:
        for _ in range(min(workers, count) - 1):
            results, results_in = os.pipe()
            if not (child := os.fork()):
                _serve(work, results_in)
            os.close(results_in)
            children[child] = results
        found = work(progress.show)
        for results in children.values():
            found += _collect(results)
    finally:
        _busy.clear()
        progress.close()
        os.close(queue)
        for child, results in children.items():
            os.kill(child, _SIGKILL)
            os.waitpid(child, 0)
            os.close(results)
    return bounded(sighting for _, sighting in sorted(found, key=lambda pair: pair[0]))


def _batch_count(items: int, workers: int, smallest: int, largest: int) -> int:
    """One for each worker. More even out the load, but pay for their start only if they are well filled."""
    rounds = min(max(items // (workers * smallest * _WELL_FILLED), 1), _BATCHES_PER_WORKER)
    count = min(workers * rounds, -(-items // smallest))
    return min(max(count, -(-items // largest)), _MAX_BATCHES)


def _serve(work: Callable[[Callable[[int], None]], list[tuple[int, Sighting]]], results: int) -> NoReturn:
    parent = os.getppid()

    def stop_if_orphaned(_: int) -> None:
        if os.getppid() != parent:
            os._exit(1)

    try:
        try:
            outcome: object = [(number, sighting.fields()) for number, sighting in work(stop_if_orphaned)]
        except Exception as error:
            outcome = explain(error)
        with open(results, "wb") as pipe:
            pipe.write(marshal.dumps(outcome))  # type: ignore[arg-type]
    finally:
        os._exit(0)


def _collect(results: int) -> list[tuple[int, Sighting]]:
    with open(results, "rb", closefd=False) as pipe:
        try:
            outcome = marshal.loads(pipe.read())
        except (EOFError, ValueError):
            raise ShieldError("a worker process was killed before it finished") from None
    if isinstance(outcome, str):
        raise ShieldError(outcome)
    return [(number, Sighting(*fields)) for number, fields in outcome]


class _Progress:
    """A bar on a terminal, once the scan has turned out to be a long one."""

    def __init__(self, total: int, unit: str) -> None:
        self._total = total
        self._unit = unit
        self._from = time.monotonic() + _PROGRESS_DELAY if sys.stderr.isatty() else float("inf")
        self._bar: tqdm[NoReturn] | None = None

    def show(self, done: int) -> None:
        if self._bar is None and time.monotonic() > self._from:
            from tqdm import tqdm

            self._bar = tqdm(
                desc="shield", total=self._total, initial=done, unit=f" {self._unit}", leave=False
            )
        if self._bar is not None:
            self._bar.update(done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
