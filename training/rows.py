"""Training rows: the candidates that the judge finds in a text, with their features."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from shield.cache import load_data
from shield.detect.engine import Engine, compile_patterns
from shield.detect.judge.candidate import Candidate
from shield.detect.judge.features import Features, describe
from shield.detect.judge.location import traits_of
from shield.detect.judge.readers import find_candidates


@dataclass
class Row:
    """`group` is the repository a row comes from. Validation holds out whole groups."""

    source: str
    group: str
    candidate: Candidate
    features: Features
    truth: bool
    weight: float = 1.0


@functools.cache
def _engine() -> Engine:
    patterns = load_data("triggers/judge.toml")["patterns"]
    return Engine(compile_patterns([pattern.encode() for pattern in patterns]))


def described(text: bytes, path: str, spelling: bytes) -> Iterator[tuple[Candidate, Features]]:
    traits = traits_of(path)
    for candidate in find_candidates(text, _engine().hits(text), "code" in traits):
        yield candidate, describe(candidate, text, traits, spelling)


def files_in(folder: Path) -> Iterator[tuple[str, bytes]]:
    """Each file's relative path and content, in a fixed order."""
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            yield path.relative_to(folder).as_posix(), path.read_bytes()
