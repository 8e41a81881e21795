"""What a file's path says about the values in it."""

from __future__ import annotations

from shield.detect.judge.memo import memoised
from shield.detect.judge.words import split_words, vocabulary

_ROLES = {role: frozenset(words) for role, words in vocabulary("paths").items()}
_SYNTAXES = vocabulary("extensions")
# `.env.example` is often a copy of the real file, so it gets no benefit of the doubt.
_TEMPLATE_WORDS = {b"example", b"sample"}


@memoised
def traits_of(path: str) -> frozenset[str]:
    """The file's roles (test, docs, ...) and its syntax (code, config, ...). A stream has none."""
    whole = path.encode("utf-8", "replace").replace(b"\\", b"/")
    folder, _, name = whole.rpartition(b"/")
    syntax = _syntax_of(name.lower())
    words = set(split_words(name)) - (_TEMPLATE_WORDS if "config" in syntax else set())
    words.update(folder.split(b"/"))
    # An absolute path may start in any folder, such as `test_run3`, so its folders count only whole.
    if not (whole.startswith(b"/") or whole[1:3] == b":/"):
        words.update(split_words(folder))
    return frozenset([role for role, marks in _ROLES.items() if not marks.isdisjoint(words)] + syntax)


def _syntax_of(name: bytes) -> list[str]:
    for part in reversed(name.split(b".")):
        if syntaxes := [syntax for syntax, extensions in _SYNTAXES.items() if part in extensions]:
            return syntaxes
    return []
