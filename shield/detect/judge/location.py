"""What a file's path says about the values in it."""

from __future__ import annotations

from shield.detect.judge.memo import memoised
from shield.detect.judge.words import split_words, vocabulary

ROLES = {role: frozenset(words) for role, words in vocabulary("paths").items()}
SYNTAXES = vocabulary("extensions")


@memoised
def traits_of(path: str) -> frozenset[str]:
    """The file's roles (test, docs, ...) and its syntax (code, config, ...). A stream has none."""
    name = path.encode("utf-8", "replace").replace(b"\\", b"/")
    words = {*split_words(name), *name.split(b"/")}
    traits = {role for role, marks in ROLES.items() if not marks.isdisjoint(words)}
    for part in reversed(name.rpartition(b"/")[2].lower().split(b".")):
        if syntaxes := [syntax for syntax, extensions in SYNTAXES.items() if part in extensions]:
            return frozenset(traits.union(syntaxes))
    return frozenset(traits)
