"""Rows from well-kept public projects, which hold many look-alikes and hardly a live secret.

Nobody labelled them. The rules below do, and leave out what they cannot decide.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from shield.detect.judge.features import Features
from shield.detect.judge.levels import is_random
from shield.detect.judge.location import traits_of
from shield.detect.judge.names import CONFIRMED, UNKNOWN_SUFFIX
from training.rows import Row, described, files_in

# Translations alone would outnumber everything else.
_MOST_ROWS_PER_NAME = 6


def project_rows(folder: Path, spelling: bytes) -> Iterator[Row]:
    values: dict[tuple[bytes, bool], set[bytes]] = {}
    for path, text in files_in(folder):
        has_dummies = not traits_of(path).isdisjoint(("test", "docs", "prose", "config", "development"))
        for candidate, features in described(text, path, spelling):
            seen = values.setdefault((b" ".join(candidate.name.words), has_dummies), set())
            truth = _label(features, has_dummies)
            if truth is not None and candidate.value not in seen and len(seen) < _MOST_ROWS_PER_NAME:
                seen.add(candidate.value)
                yield Row("projects", folder.name, candidate, features, truth, weight=0.3)


def _label(features: Features, has_dummies: bool) -> bool | None:
    if any(features[sign] for sign in ("path_translation", "code_symbols", "spaces", "instructing")):
        return False
    is_plainly_named = features["suffix"] != UNKNOWN_SUFFIX
    is_password = is_plainly_named and (features["name_password"] or features["name_secret"])
    if (features["hex"] and features["length"] >= 16) or (
        is_random(features) and features["switches"] > 0.15
    ):
        return True if is_password or (is_plainly_named and features["qualifier"] == CONFIRMED) else None
    # CredData calls about half of all weak passwords true, and there is no telling which half these are in.
    may_be_chosen = is_password or (is_plainly_named and features["name_token"] and features["digits"])
    return None if features["basic"] or (may_be_chosen and (has_dummies or features["form_url"])) else False


def common_words(projects: list[list[bytes]]) -> list[str]:
    """Words that many of the projects use."""
    users: Counter[bytes] = Counter()
    for texts in projects:
        users.update({word for text in texts for word in re.findall(rb"\b[a-z]{4,9}\b", text[:3000])})
    return sorted(word.decode() for word, count in users.items() if count >= 6)


def passages(projects: list[list[bytes]], rng: Random) -> list[bytes]:
    """A few lines from somewhere in each file."""
    found = []
    for text in (text for texts in projects for text in texts):
        lines = text.split(b"\n")
        first = rng.randrange(len(lines))
        found.append(b"\n".join(lines[first : first + 4])[-300:] + b"\n")
    return found
