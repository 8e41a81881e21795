"""Sightings and terms in, verdict out."""

from __future__ import annotations

from shield import places
from shield.detect.detector import Detector
from shield.model import BLOCK, GUARD_CHANGE, Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from shield.guard.sighting import Sighting
    from shield.guard.terms import Terms
    from shield.model import Finding

PRAGMA_EXCUSE = "an inline pragma"


def decide(operation: str, agent: str | None, sightings: Sequence[Sighting], terms: Terms) -> Verdict:
    verdict = Verdict(operation, agent)
    verdict.may_override = terms.policy.exceptions.manual_override
    verdict.may_allow = terms.policy.exceptions.allowlist
    verdict.only_warns = not agent and terms.policy.scan.enforce == "agents" and verdict.may_override
    if not sightings:
        return verdict
    from shield.guard.filters import is_disabled, policy_excuse
    from shield.guard.masking import Masker

    detector = Detector(terms.policy)
    masker = Masker(detector, sightings)
    brought = [s for s in sightings if s.rule == GUARD_CHANGE and s.path == places.ALLOWLIST]
    entries = terms.entries(brought) if verdict.may_allow else {}
    for sighting in sightings:
        finding = masker.finding(sighting)
        if sighting.rule == GUARD_CHANGE:
            if not terms.may_change(sighting):
                finding.why = "no person has approved it"
                verdict.findings.append(finding)
            continue
        names = {sighting.rule.lower(), *detector.describe(sighting.rule).get("aliases", ())}
        if is_disabled(terms.policy, sighting, names):
            continue
        entry = entries.get(finding.fingerprint)
        excuse = (
            "the allowlist" if entry and not entry.expired else policy_excuse(terms.policy, sighting, names)
        )
        if sighting.pragma and not excuse:
            refusal = terms.refuses_pragma(sighting, finding.fingerprint)
            excuse = "" if refusal else PRAGMA_EXCUSE
            if refusal:
                _add_reason(finding, refusal)
                if agent and terms.policy.exceptions.pragmas:
                    finding.level = BLOCK  # or the pragma would be committed along with a mere warning
        if excuse:
            verdict.excused.append((finding, excuse))
            continue
        if entry:
            _add_reason(finding, f"its exception expired on {entry.expires}")
        verdict.findings.append(finding)
    return verdict


def _add_reason(finding: Finding, reason: str) -> None:
    finding.why = f"{finding.why}; {reason}" if finding.why else reason
