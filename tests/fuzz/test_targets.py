"""Every fuzz target also runs briefly, and seeded, with the tests."""

import importlib
import random
from pathlib import Path

import pytest

TARGETS = sorted(path.stem for path in Path(__file__).parent.glob("fuzz_*.py"))


@pytest.mark.parametrize("name", TARGETS)
def test_target_holds_on_mutated_seeds(name):
    target = importlib.import_module(f"tests.fuzz.{name}")
    rng = random.Random(name)
    seeds = getattr(target, "SEEDS", [b""])
    for _ in range(200):
        data = bytearray(rng.choice(seeds))
        for _ in range(rng.randrange(4)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.randrange(3)] = rng.randbytes(rng.randrange(3))
        assert target.check(bytes(data)) is None
