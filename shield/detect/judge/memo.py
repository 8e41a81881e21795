"""A bounded memo. `functools` is too slow to import in a hook."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    Argument = TypeVar("Argument")
    Result = TypeVar("Result")

CAPACITY = 1024


def memoised(function: Callable[[Argument], Result]) -> Callable[[Argument], Result]:
    """Remember results, and forget them all when full. Threads can at worst repeat some work."""
    results: dict[Argument, Result] = {}

    def remembered(argument: Argument) -> Result:
        try:
            return results[argument]
        except KeyError:
            if len(results) >= CAPACITY:
                results.clear()
        result = results[argument] = function(argument)
        return result

    return remembered
