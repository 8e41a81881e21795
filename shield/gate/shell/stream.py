"""What flows through a pipe."""

from __future__ import annotations

from shield.gate import marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from shield.gate.effects import Read


class Stream:
    """A command's output.

    `sketch` is its text as far as that is known for free; `produce` works out more of it, for the few
    consumers that need it. `reads` are the files that it comes from, by way of read-only commands only.
    `hints` are those commands' words. `failed` is true if the command is known to fail.
    """

    __slots__ = ("sketch", "reads", "produce", "hints", "failed")

    def __init__(
        self,
        sketch: str = "",
        reads: Sequence[Read] = (),
        produce: Callable[[], str] | None = None,
        hints: Sequence[str] = (),
    ) -> None:
        self.sketch = sketch
        self.reads = reads
        self.produce = produce
        self.hints = hints
        self.failed = False

    def text(self) -> str:
        return self.produce() if self.produce else self.sketch

    def absorb(self) -> None:
        """Note that the contents end here, unseen."""
        for read in self.reads:
            read.absorbed = True

    def release(self) -> None:
        """Note that the contents go where they cannot be followed."""
        for read in self.reads:
            read.escaped = True

    def through(self, change: Callable[[str], str]) -> Stream:
        """The output of a filter whose effect on text is known."""
        produce = (lambda: change(self.text())) if self.produce else None
        return Stream(self.sketch if produce else change(self.sketch), self.reads, produce, self.hints)


def failure() -> Stream:
    stream = Stream()
    stream.failed = True
    return stream


def unknown() -> Stream:
    return Stream(marks.UNKNOWN)


def joined(streams: Sequence[Stream]) -> Stream:
    if len(streams) == 1:
        return streams[0]
    lazy = any(stream.produce for stream in streams)
    return Stream(
        "".join(stream.sketch for stream in streams),
        [read for stream in streams for read in stream.reads],
        (lambda: "".join(stream.text() for stream in streams)) if lazy else None,
        list(dict.fromkeys(hint for stream in streams for hint in stream.hints)),
    )
