"""Text that hides a secret from a plain search: wide characters, colours, hex dumps.

Each kind is searched in a simplified copy, and its module is loaded only when such text turns up.
"""

from __future__ import annotations

from shield.detect.engine import Engine, compile_patterns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from shield.redact.spans import Span

_ESCAPE = 0x1B
# Of any sixteen rows, one has `00` in its offset. Hyperscan waits for that literal.
_DUMP_ROW = rb"00[0-9a-f]{0,6}[: ][ -]{0,2}[0-9A-Fa-f]{2} ?[0-9A-Fa-f]{2} ?[0-9A-Fa-f]{2}"
# Up to this size, Python's own search for the literal costs less than a call into Hyperscan.
_SHORT = 1024

_dump_finder: list[Engine] = []


def spans_in_views(text: bytes, find: Callable[[bytes], list[Span]]) -> list[Span]:
    spans: list[Span] = []
    if 0 in text:
        from shield.redact.wide import wide_spans

        spans += wide_spans(text, find)
    if _ESCAPE in text:
        from shield.redact.colour import coloured_spans

        spans += coloured_spans(text, lambda plain: find(plain) + _in_dumps(plain, find))
    return spans + _in_dumps(text, find)


def _in_dumps(text: bytes, find: Callable[[bytes], list[Span]]) -> list[Span]:
    if len(text) < _SHORT and text.find(b"00") < 0:
        return []
    if not _dump_finder:
        _dump_finder.append(Engine(compile_patterns([_DUMP_ROW], once=1)))
    if not _dump_finder[0].hits(text):
        return []
    from shield.redact.dumps import dumped_spans

    return list(dumped_spans(text, find))
