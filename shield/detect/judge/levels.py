"""From a score to a level and its reason.

The score says how likely a value is a credential at all. Blocking also takes a value that someone would
mind losing, in a place where dummies are not the rule.
"""

from __future__ import annotations

from shield.detect.judge.candidates import HEADER
from shield.model import BLOCK, WARN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from shield.detect.judge.candidates import Candidate

_RANDOM_BITS = 48
_RANDOM_BITS_PER_CHARACTER = 4.6
_LONG_RANDOM_BITS = 88
_NOUNS = {"auth": "credential", "session": "session id"}


def grade(
    candidate: Candidate, features: Mapping[str, float], score: float, warn_score: float, block_score: float
) -> tuple[str, str] | None:
    """The level and why, or None for nothing."""
    if score < warn_score:
        return None
    noun = _NOUNS.get(candidate.name.kind, candidate.name.kind)
    if not is_strong(features):
        return WARN, f"guessable {noun}, perhaps a dummy or a default"
    if place := _place_of_dummies(candidate, features):
        return WARN, f"real-looking {noun} in {place}"
    if score < block_score:
        return WARN, f"random-looking value that may be a {noun}"
    return BLOCK, f"hard-to-guess {noun} written as a literal"


def is_strong(features: Mapping[str, float]) -> bool:
    """Whether the value was drawn at random or composed with care, rather than typed as a stand-in."""
    bits, wording = features["bits"], features["casual"] + features["common"] + features["credential"]
    if features["instructing"] > 0.1 or wording > 0.4 or features["patterned"] > 0.45:
        return False
    if features["echoed"] and bits < _RANDOM_BITS:
        return False
    if bits >= _RANDOM_BITS and features["bits_per_character"] >= _RANDOM_BITS_PER_CHARACTER:
        return True
    if bits >= _LONG_RANDOM_BITS and (features["digits"] > 0.15 or features["bits_per_letter"] > 5):
        return True
    composed = features["classes"] == 4 and features["length"] >= 10 and bits >= 40
    return composed and not wording and not features["local_line"]


def _place_of_dummies(candidate: Candidate, features: Mapping[str, float]) -> str:
    if features["path_recording"] and candidate.form == HEADER:
        return ""  # recorded from a real exchange
    if features["path_test"] or features["path_recording"]:
        return "a test"
    if features["path_docs"] or features["path_prose"]:
        return "documentation or an example"
    return "vendored code" if features["path_vendored"] else ""
