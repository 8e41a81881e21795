"""Run a rule's examples through the real detector."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from typing import Any

from shield.detect.detector import Detector
from shield.detect.examples import expand
from shield.model import BLOCK


def failures(rule: dict[str, Any], detector: Detector, seed: int = 0) -> Iterator[str]:
    """What is wrong with each example that does not behave as its rule says."""
    rng = Random(f"{rule['id']} {seed}")
    level = rule.get("level", BLOCK)
    for number, template in enumerate(rule.get("matches", ()), 1):
        found = detector.find(expand(template, rng).encode() + b"\n")
        # A generic rule gives way to any other that knows the same text.
        own = [match for match in found if match.rule == rule["id"] or rule.get("generic")]
        if not any(match.level in (level, BLOCK) for match in own):
            got = ", ".join(f"{match.rule} ({match.level})" for match in found) or "nothing"
            yield f"matching example {number} gave {got}"
    for number, template in enumerate(rule.get("passes", ()), 1):
        found = detector.find(expand(template, rng).encode() + b"\n")
        # The judge may have its own view of text that a blocking rule leaves alone.
        wrong = [match.rule for match in found if match.rule == rule["id"] or not rule.get("matches")]
        if wrong:
            yield f"passing example {number} was reported by {wrong[0]}"
