"""Text that hides a secret from a plain search: wide characters, colours, hex dumps.

Each kind is searched in a simplified copy, and its module is loaded only when such text turns up.
"""

from __future__ import annotations

from shield.detect.engine import Engine, compile_patterns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from shield.redact.spans import Span

    Find = Callable[[bytes], list[Span]]

# Of any sixteen rows, one has `00` in its offset. Hyperscan waits for that literal.
_DUMP_ROW = rb"00[0-9a-f]{0,6}[: ][ -]{0,2}[0-9A-Fa-f]{2} ?[0-9A-Fa-f]{2} ?[0-9A-Fa-f]{2}"
# A text this short holds a dump's start or none of it, and is told apart sooner without Hyperscan.
SHORT = 1024

_dump_finder: list[Engine] = []


def in_colour(text: bytes, find: Find) -> list[Span]:
    from shield.redact.colour import coloured_spans

    return coloured_spans(text, find)


def in_wide_text(text: bytes, find: Find) -> list[Span]:
    from shield.redact.wide import wide_spans

    return list(wide_spans(text, find))


def in_dumps(text: bytes, find: Find) -> list[Span]:
    if len(text) < SHORT and text.find(b"0000") < 0:
        return []
    if not _dump_finder:
        _dump_finder.append(Engine(compile_patterns([_DUMP_ROW], once=1)))
    if not _dump_finder[0].hits(text):
        return []
    from shield.redact.dumps import dumped_spans

    return list(dumped_spans(text, find))
