"""From sightings, which hold secrets, to findings, which are safe to show."""

from __future__ import annotations

import re

from shield.guard.sighting import POLICY_PATH, REDACTION_MARKER
from shield.guard.terms import change_fingerprint
from shield.model import BLOCK, GUARD_CHANGE, UNSCANNED, Finding
from shield.policy.fingerprint import fingerprint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from shield.detect.detector import Detector
    from shield.guard.sighting import Sighting

_MASK = "********"
_PREFIX = 4
_TITLES = {
    GUARD_CHANGE: "Change to the guard's own settings",
    POLICY_PATH: "Path that policy marks as sensitive",
    REDACTION_MARKER: "Redaction marker in place of a value",
    UNSCANNED: "Not scanned",
}
# Words before a secret that could be another one, which no rule knows or which the lead has cut short:
# anything in quotes that is no key of a mapping, a word with digits or symbols in it, or a very long one.
_DOUBTFUL = re.compile(
    rb"""^\.\.\.[^\s"'=:,;(]*|(?<=["'])[^"'\s=:,(]+(?=["'](?!\s*(?:[=:\]]|$)))"""
    rb"""|[^\s"'=:,;(){}\[\]<>/?&]*[0-9!#%*+^~][^\s"'=:,;(){}\[\]<>/?&]*|[A-Za-z]{28,}"""
)
# Looking for every other secret in every lead is affordable only up to a point.
_MAX_CROSS_CHECKED = 200


class Masker:
    def __init__(self, detector: Detector, sightings: Sequence[Sighting]) -> None:
        self._detector = detector
        values = (s.value for s in sightings[:_MAX_CROSS_CHECKED] if s.rule != GUARD_CHANGE)
        self._values = sorted({value for value in values if 3 < len(value) < 48}, key=len, reverse=True)
        self._paths: dict[str, str] = {}

    def finding(self, sighting: Sighting) -> Finding:
        rule = self._detector.describe(sighting.rule)
        return Finding(
            sighting.rule,
            sighting.level,
            self.text(sighting.path),
            sighting.line,
            sighting.commit,
            fingerprint_of(sighting),
            self._excerpt(sighting, rule.get("pattern", "")) if sighting.line else "",
            sighting.why,
            rule.get("name") or _title(sighting.rule),
            rule.get("revoke", ""),
        )

    def text(self, text: str) -> str:
        """A path or a reason, with any secret in it masked."""
        if text not in self._paths:
            data = text.encode("utf-8", "surrogateescape")
            for match in reversed(self._detector.find(data)):
                if match.level == BLOCK:
                    data = data[: match.start] + _MASK.encode() + data[match.end :]
            self._paths[text] = data.decode("utf-8", "surrogateescape")
        return self._paths[text]

    def _excerpt(self, sighting: Sighting, pattern: str) -> str:
        lead = sighting.lead
        for value in (sighting.value, *self._values):
            lead = lead.replace(value, b"***")
        lead = _DOUBTFUL.sub(lambda found: b"..." if found[0].startswith(b"...") else b"***", lead)
        # A format's own prefix is no secret, and helps to find the value.
        prefix = sighting.value[:_PREFIX].decode("ascii", "replace")
        shown = prefix if prefix in pattern and len(sighting.value) >= 5 * _PREFIX else ""
        return lead.decode("utf-8", "replace").lstrip().lstrip("\ufeff") + shown + _MASK


def fingerprint_of(sighting: Sighting) -> str:
    if sighting.rule == GUARD_CHANGE:
        return change_fingerprint(sighting.path, sighting.value)
    return fingerprint(sighting.rule, sighting.path, sighting.value)


def _title(rule: str) -> str:
    from shield.detect.paths import path_rules

    return _TITLES.get(rule) or next((known.name for known in path_rules() if known.id == rule), rule)
