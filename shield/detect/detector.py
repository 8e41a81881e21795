"""The one detector behind commits, pushes, scans, redaction and the gate."""

from __future__ import annotations

from shield.detect.catalog import load_catalog
from shield.model import BLOCK, WARN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Sequence
    from typing import Any

    from shield.model import Match
    from shield.policy.schema import Policy

MAX_DECODE_DEPTH = 5

# Where matches overlap, the lowest rank names the finding.
_CUSTOM, _SPECIFIC, _DECODED, _GENERIC, _JUDGED = range(5)


class Detector:
    """Finds secrets in text. Safe to share between threads.

    `in_decoded` adds the caller's own matches in whatever text the detector decodes.
    """

    def __init__(
        self, policy: Policy | None = None, in_decoded: Callable[[bytes], list[Match]] | None = None
    ) -> None:
        self._in_decoded = in_decoded
        self._catalog = load_catalog()
        self._custom_rules = policy.rules if policy else []
        self._plugins = policy.scan.plugins if policy else []
        self._described: dict[str, dict[str, Any]] = {}

    def find(self, text: bytes, path: str = "") -> list[Match]:
        """The secrets in the text, in order and without overlaps. The path is evidence for the judge."""
        return self._find(text, path, 0)

    def suspects(self, texts: Sequence[bytes]) -> Collection[int]:
        """The positions of the texts in which `find` could find something, from one pass over them all."""
        if self._custom_rules or self._plugins:
            return range(len(texts))
        hits = self._catalog.engine.hits(b"\n".join(texts))
        if not hits:
            return ()
        from bisect import bisect_left
        from itertools import accumulate

        ends = list(accumulate(len(text) + 1 for text in texts))
        found: set[int] = set()
        for index, end in hits:
            first = bisect_left(ends, end)
            # A rule reports only its first hit, so it may have more in any later text.
            found.update(range(first, len(texts)) if index < self._catalog.first_judge_trigger else [first])
        return found

    def describe(self, rule: str) -> dict[str, Any]:
        """What is known of a rule: `name`, `revoke`, `aliases`."""
        if not self._described:
            custom = {r.id: {"name": r.name or r.id, "revoke": r.revoke} for r in self._custom_rules}
            self._described = {r["id"]: r for r in self._catalog.rules} | custom
        return self._described.get(rule, {})

    def _find(self, text: bytes, path: str, depth: int) -> list[Match]:
        hits = self._catalog.engine.hits(text)
        ranked = self._built_in(text, path, depth, hits) if hits else []
        if self._custom_rules:
            from shield.detect.custom import custom_matches

            ranked += [(_CUSTOM, match) for match in custom_matches(self._custom_rules, text, path)]
        if self._plugins:
            from shield.detect.plugins import plugin_matches

            ranked += [(_CUSTOM, match) for match in plugin_matches(self._plugins, text, path)]
        matches = _resolve(ranked, len(text)) if ranked else []
        return matches + self._in_decoded(text) if depth and self._in_decoded else matches

    def _built_in(
        self, text: bytes, path: str, depth: int, hits: list[tuple[int, int]]
    ) -> list[tuple[int, Match]]:
        catalog = self._catalog
        first_judge, first_encoded = catalog.first_judge_trigger, catalog.first_encoded_trigger
        ranked: list[tuple[int, Match]] = []
        judge_hits, encoded_hits = [], []
        for index, end in hits:
            if index >= first_encoded:
                encoded_hits.append((index - first_encoded, end))
            elif index >= first_judge:
                judge_hits.append((index - first_judge, end))
            else:
                from shield.detect.patterns import rule_matches

                rule = catalog.rules[index]
                rank = _GENERIC if rule.get("generic") else _SPECIFIC
                ranked += [(rank, match) for match in rule_matches(rule, text, end)]
        if judge_hits:
            from shield.detect.judge.verdict import judge

            ranked += [(_JUDGED, match) for match in judge(text, path, judge_hits)]
        if encoded_hits:
            from shield.detect.encoded.reveal import refuse, reveal

            def find_deeper(decoded: bytes) -> list[Match]:
                return self._find(decoded, path, depth + 1)

            revealed = reveal(text, encoded_hits, find_deeper if depth < MAX_DECODE_DEPTH else refuse)
            ranked += [(_DECODED, match) for match in revealed]
        return ranked


def _resolve(ranked: list[tuple[int, Match]], size: int) -> list[Match]:
    """Keep one match for any stretch of text: a block before a warning, then by rank, then the longer."""
    harmless, taken = bytearray(size), bytearray(size)
    for rank, match in ranked:
        if match.level not in (BLOCK, WARN) and rank == _SPECIFIC:
            harmless[match.start : match.end] = b"\1" * (match.end - match.start)
    kept: list[Match] = []
    decoded: set[tuple[int, int]] = set()
    ranked.sort(key=lambda item: (item[1].level != BLOCK, item[0], item[1].start - item[1].end))
    for rank, match in ranked:
        span = (match.start, match.end)
        if match.level not in (BLOCK, WARN) or (rank >= _GENERIC and _mostly_set(harmless, *span)):
            continue
        # One encoded run may hold several secrets, each with the run's span.
        if taken.find(1, *span) < 0 or (rank == _DECODED and span in decoded):
            taken[match.start : match.end] = b"\1" * (match.end - match.start)
            kept.append(match)
            if rank == _DECODED:
                decoded.add(span)
    return sorted(kept, key=lambda match: match.start)


def _mostly_set(marks: bytearray, start: int, end: int) -> bool:
    return marks.count(1, start, end) * 2 > end - start
