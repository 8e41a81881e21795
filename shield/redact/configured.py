"""Finding configured values in text, in any spelling. Nothing here is ever written to disk."""

from __future__ import annotations

import _thread

from shield.redact.escapes import INTRODUCERS
from shield.redact.forms import ANCHOR_REACH, PLAIN, anchors_of, forms_of
from shield.redact.spans import Span
from shield.redact.spelling import follow, reach, trace_back, widened_end

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from shield.detect.engine import Engine
    from shield.redact.beginnings import Beginnings
    from shield.redact.forms import Form

# Compiling the anchors costs about as much as searching this many bytes for each of them in turn.
_COMPILE_AFTER = 48 << 10
_COST_OF_A_CALL = 100
_SHORT = 2 << 10


class _Table:
    """Every form, and by anchor the forms that hold it, each with the anchor's offset."""

    def __init__(self, names: Mapping[bytes, str]) -> None:
        self.forms = [form for value, name in names.items() for form in forms_of(name, value)]
        self.anchored: dict[bytes, list[tuple[Form, int]]] = {}
        for form in self.forms:
            for anchor, offset in anchors_of(form, self.anchored):
                self.anchored.setdefault(anchor, []).append((form, offset))
        self.anchors = list(self.anchored)


class ConfiguredValues:
    """Safe to share between threads."""

    def __init__(self, names: Mapping[bytes, str]) -> None:
        self._names = names
        self._built: _Table | None = None
        self._index: Beginnings | None = None
        self._engine: Engine | None = None
        self._searched = 0
        self._lock = _thread.allocate_lock()
        self.longest = 2 * max(map(len, names), default=0)  # as hex

    def find(self, text: bytes) -> list[Span]:
        hits = self._hits(text)
        if not hits:
            return []
        spans = []
        found_until: dict[Form, int] = {}
        for form, position, offset in self._candidates(hits):
            if form.kind == PLAIN or position >= found_until.get(form, 0):
                start, end, _ = _match(form, text, position, offset)
                if end >= 0:
                    found_until[form] = end
                    verbatim = end - start == len(form.value) and text.startswith(form.value, start)
                    spans.append(Span(start, widened_end(form, text, start, end), form.name, True, verbatim))
        return spans

    def prepare(self) -> None:
        """Do now what a long text would need."""
        if self._names:
            self._compiled()

    def unfinished(self, text: bytes, end: int) -> int:
        """Where the earliest spelling starts that what follows `text[:end]` could complete; else `end`."""
        base = max(end - reach(max(self.longest, ANCHOR_REACH)), 0)
        tail = text[base:end]
        earliest = base + self._beginnings().earliest(tail)
        open_forms = set()
        for form, position, offset in self._candidates(self._hits(tail)):
            if form not in open_forms and len(tail) - position <= reach(len(form.text)):
                start, _, unfinished = _match(form, tail, position, offset)
                if unfinished:
                    open_forms.add(form)
                    earliest = min(earliest, base + start - bool(form.lead))
        return earliest

    def _table(self) -> _Table:
        """Built at first use, when a command is already running."""
        if self._built is None:
            with self._lock:
                self._built = self._built or _Table(self._names)
        return self._built

    def _beginnings(self) -> Beginnings:
        from shield.redact.beginnings import Beginnings

        if self._index is None:
            self._index = Beginnings(self._table().forms)
        return self._index

    def _candidates(self, hits: list[tuple[int, int]]) -> Iterator[tuple[Form, int, int]]:
        table = self._table()
        for index, end in hits:
            anchor = table.anchors[index]
            for form, offset in table.anchored[anchor]:
                yield form, end - len(anchor), offset

    def _hits(self, text: bytes) -> list[tuple[int, int]]:
        """Search without Hyperscan until there has been enough text to repay compiling."""
        if self._engine:
            return self._engine.hits(text)
        if not self._names:
            return []
        self._searched += len(text) + _COST_OF_A_CALL
        # While another thread compiles, a short text is done sooner than that.
        if self._searched > _COMPILE_AFTER and not (len(text) < _SHORT and self._lock.locked()):
            return self._compiled().hits(text)
        text, hits = text.lower(), []
        for index, anchor in enumerate(self._table().anchors):
            position = -1
            while (position := text.find(anchor, position + 1)) >= 0:
                hits.append((index, position + len(anchor)))
        return sorted(hits, key=lambda hit: hit[1])

    def _compiled(self) -> Engine:
        from shield.detect.engine import Engine, compile_patterns

        anchors = self._table().anchors
        with self._lock:
            if self._engine is None:
                self._engine = Engine(compile_patterns(anchors, literal=True, caseless=True))
            return self._engine


def _match(form: Form, text: bytes, position: int, offset: int) -> tuple[int, int, bool]:
    """Start, end (or -1) and whether it is unfinished, of the spelling around an anchor."""
    if text.startswith(form.text[offset:], position) and form.text[-1] not in INTRODUCERS:
        end, unfinished = position + len(form.text) - offset, False
    else:
        end, unfinished = follow(form, text, position, offset)
    start = trace_back(form, text, position, offset) if end >= 0 or unfinished else -1
    return (start, end, unfinished) if start >= 0 else (-1, -1, False)
