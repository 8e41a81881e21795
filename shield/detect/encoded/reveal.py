"""From the triggers' hits to the decoder for each."""

from __future__ import annotations

from shield.model import BLOCK, UNSCANNED, Match

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.detect.encoded.matches import Find

# The first patterns of rules/triggers/encoded.toml, in order. All later ones are for escapes.
_BASE64, _WIDE_BASE64, _GZIP_BASE64, _HEX, _SPACED_HEX, _ESCAPES = range(6)


def reveal(text: bytes, hits: list[tuple[int, int]], find: Find) -> list[Match]:
    """Decode the text around the triggers' hits, and return what `find` sees there with spans in `text`."""
    ends: list[list[int]] = [[] for _ in range(_ESCAPES + 1)]
    for index, end in hits:
        ends[min(index, _ESCAPES)].append(end)

    matches: list[Match] = []
    if any(ends[:_ESCAPES]):
        from shield.detect.encoded import runs

        base64 = sorted(ends[_BASE64] + ends[_WIDE_BASE64] + ends[_GZIP_BASE64])
        doubtful = set(ends[_BASE64]).difference(ends[_WIDE_BASE64], ends[_GZIP_BASE64])
        matches += runs.reveal_runs(
            text, runs.outside_certificates(text, base64), runs.BASE64, find, doubtful
        )
        matches += runs.reveal_runs(text, sorted(ends[_HEX]), runs.HEX, find)
        matches += runs.reveal_runs(text, sorted(ends[_SPACED_HEX]), runs.SPACED_HEX, find)
    if ends[_ESCAPES]:
        from shield.detect.encoded.escapes import reveal_escapes

        matches += reveal_escapes(text, sorted(ends[_ESCAPES]), find)
    return list({(match.rule, match.start, match.value): match for match in matches}.values())


def refuse(decoded: bytes) -> list[Match]:
    """Stands in for `find` at the depth limit, so that what lies deeper is not passed as clean."""
    return [Match(UNSCANNED, BLOCK, 0, len(decoded), decoded, "encodings are nested past the limit")]
