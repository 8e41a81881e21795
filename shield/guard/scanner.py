"""One file's content in, sightings out, whatever form the file has."""

from __future__ import annotations

from shield import globs
from shield.detect.detector import Detector
from shield.detect.paths import path_rule
from shield.detect.unpack import HEAD_SIZE, is_plain, unpack
from shield.detect.windows import changed_spans, find_in_spans, stream_windows
from shield.git.objects import chunks_of
from shield.guard.sighting import POLICY_PATH, Sighting, unscanned
from shield.model import BLOCK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from shield.detect.windows import Span
    from shield.git.objects import Content
    from shield.model import Match
    from shield.policy.schema import Policy

MAX_FINDINGS = 50_000
_TOO_MANY = f"more than {MAX_FINDINGS:,} findings; the rest was not read"


class Scanner:
    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.detector = Detector(policy)

    def content(self, path: str, content: Content, old: Content | None = None) -> list[Sighting]:
        """What a file holds. Given its old version, stretches that are unchanged may be skipped."""
        if isinstance(content, bytes) and is_plain(content):
            spans = changed_spans(old, content) if old and isinstance(old, bytes) else [(0, len(content))]
            return bounded(self.text(path, content, spans))
        return bounded(self._parts(path, content))

    def text(self, path: str, text: bytes, spans: Iterable[Span], first_line: int = 1) -> Iterator[Sighting]:
        return locate(path, text, find_in_spans(self.detector, text, path, spans), first_line)

    def _parts(self, path: str, content: Content) -> Iterator[Sighting]:
        for part in unpack(path, chunks_of(content)):
            if part.problem:
                yield unscanned(part.path, part.problem, part.level)
                continue
            reported: set[tuple[int | None, bytes]] = set()
            for text, span, first_line in stream_windows(part.chunks):
                if part.path != path and span[0] == 0:
                    yield from self.path(part.path, text)
                # A secret that lies across the cut between two windows is found in both.
                found = bounded(self.text(part.path, text, [span], first_line))
                yield from (s for index, s in enumerate(found) if index or (s.line, s.value) not in reported)
                reported = {(s.line, s.value) for s in found[-1:]}

    def path(self, path: str, content: Content | None) -> list[Sighting]:
        """The sighting, if any, for which a file is sensitive whatever it holds."""
        if any(globs.matches(patterns, path) for _, patterns in self.policy.sensitive_paths):
            return [Sighting(POLICY_PATH, BLOCK, path)]
        read = None if content is None else lambda: next(iter(chunks_of(content)), b"")[:HEAD_SIZE]
        rule = path_rule(path, read)
        return [Sighting(rule.id, rule.level, path)] if rule else []


def locate(path: str, text: bytes, matches: Iterable[Match], first_line: int = 1) -> Iterator[Sighting]:
    locator = None
    for match in matches:
        if locator is None:
            from shield.guard.lines import Locator

            locator = Locator(text, path, first_line)
        yield locator.sighting(match)


def bounded(sightings: Iterable[Sighting]) -> list[Sighting]:
    """The sightings, or as many as memory should hold and then a refusal."""
    kept: list[Sighting] = []
    for sighting in sightings:
        if len(kept) == MAX_FINDINGS:
            return [*kept, unscanned(sighting.path, _TOO_MANY)]
        kept.append(sighting)
    return kept
