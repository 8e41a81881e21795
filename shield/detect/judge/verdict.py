"""The judge's entry point: hits in, matches out."""

from __future__ import annotations

from shield.detect.judge.location import traits_of
from shield.detect.judge.readers import find_candidates
from shield.model import BLOCK, Match

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.detect.judge.candidate import Candidate


def judge(text: bytes, path: str, hits: list[tuple[int, int]]) -> list[Match]:
    """The credentials at the hits of `rules/triggers/judge.toml`, each (pattern index, end offset)."""
    traits = traits_of(path)
    candidates = find_candidates(text, hits, "code" in traits)
    return _scored(candidates, text, traits) if candidates else []


def _scored(candidates: list[Candidate], text: bytes, traits: frozenset[str]) -> list[Match]:
    # Most text that mentions credentials holds no candidate, and never pays for these.
    from shield.detect.judge.features import describe, describe_value
    from shield.detect.judge.levels import grade, is_instruction
    from shield.detect.judge.model import load_model

    model = load_model()
    matches = []
    for candidate in candidates:
        if is_instruction(describe_value(candidate, model.spelling)):
            continue
        features = describe(candidate, text, traits, model.spelling)
        if graded := grade(candidate, features, traits, model):
            level, why = graded
            if level == BLOCK and _is_published(candidate.value):
                continue
            matches.append(Match(candidate.rule, level, candidate.start, candidate.end, candidate.value, why))
    return matches


def _is_published(value: bytes) -> bool:
    from shield.detect.placeholders import is_documented_example

    return is_documented_example(value)
