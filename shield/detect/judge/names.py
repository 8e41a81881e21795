"""What the name in front of a value says about it."""

from __future__ import annotations

from shield.detect.judge.memo import memoised
from shield.detect.judge.words import DIGITS, IDENTIFIER, split_words, translation, vocabulary

KINDS = vocabulary("kinds")
_WORDS = {group: frozenset(words) for group, words in vocabulary("names").items()}
_EXTENSIONS = frozenset(extension for group in vocabulary("extensions").values() for extension in group)
_STEMS = vocabulary("values")["credential"]
_ENDINGS = tuple(ending for endings in KINDS.values() for ending in endings)

# How far before a value its name may start, in bytes and in identifiers (a type, a wrapper, `value:`).
REACH = 160
_MOST_IDENTIFIERS = 8
_IDENTIFIERS = translation(b" ", (IDENTIFIER + b".-", IDENTIFIER + b".-"))

UNQUALIFIED, QUALIFIED, CONFIRMED = range(3)
NO_SUFFIX, NEUTRAL_SUFFIX, UNKNOWN_SUFFIX = range(3)


class Name:
    """A name with a credential word in it. `harmless` ones name something else, such as `secret_id`."""

    __slots__ = ("words", "kind", "word", "qualifier", "suffix", "harmless")

    def __init__(self, words: list[bytes], position: int, kind: str, word: bytes) -> None:
        glued = words[position][: words[position].rfind(word)]
        before = [*words[:position], glued] if glued else words[:position]
        after = [_stem(later) for later in words[position + 1 :] if not later.isdigit()]
        if kind == "session" and after == [b"id"]:
            after = []
        self.words = words
        self.kind = kind
        self.word = word
        self.qualifier = _qualifier(before)
        self.suffix = _suffix(after)
        self.harmless = (
            not _WORDS["describing"].isdisjoint(after)
            or not _WORDS["voiding"].isdisjoint(before[:1] + before[-2:])
            or (kind in ("password", "token") and not _WORDS["digesting"].isdisjoint(before[-2:]))
            or (kind in ("key", "token") and not _WORDS["publishing"].isdisjoint(before))
            or (kind in ("key", "token") and not _WORDS["identifying"].isdisjoint(before[-1:]))
        )


def _stem(word: bytes) -> bytes:
    """`hash2` is `hash`, but `md5` is a word as it stands."""
    return word if word in _WORDS["describing"] else word.rstrip(DIGITS)


def _qualifier(before: list[bytes]) -> int:
    if not before:
        return UNQUALIFIED
    return CONFIRMED if before[-1] in _WORDS["confirming"] else QUALIFIED


def _suffix(after: list[bytes]) -> int:
    if not after:
        return NO_SUFFIX
    return NEUTRAL_SUFFIX if _WORDS["neutral"].issuperset(after) else UNKNOWN_SUFFIX


@memoised
def parse_name(identifier: bytes) -> Name | None:
    """The name as its last credential word makes it, or None if it has none."""
    words = split_words(identifier)
    for position in reversed(range(len(words))):
        word = words[position].rstrip(DIGITS)
        if not word.endswith(_ENDINGS):
            word = word.removesuffix(b"s")
        if word.endswith(_ENDINGS) and word not in _WORDS["lookalikes"]:
            for kind, endings in KINDS.items():
                for ending in endings:
                    if word.endswith(ending):
                        return Name(words, position, kind, ending)
    return None


def name_before(text: bytes, start: int) -> tuple[Name, bytes] | None:
    """The nearest credential name before `start`, unless it is harmless, and the text between the two."""
    before = text[max(start - REACH, 0) : start]
    spaced = before.translate(_IDENTIFIERS)
    identifiers = spaced.rsplit(None, _MOST_IDENTIFIERS)[-_MOST_IDENTIFIERS:]
    while identifiers:
        identifier = identifiers.pop()
        if name := parse_name(identifier):
            position = (b" " + spaced + b" ").rfind(b" " + identifier + b" ")
            head, between = before[:position], before[position + len(identifier) :]
            if len(between) > 6 and max(map(between.lower().find, _STEMS)) >= 0:
                return None  # the value belongs to a nearer name that only looks like one: `author`, `monkey`
            if name.qualifier == UNQUALIFIED and identifiers and head.endswith(identifiers[-1] + b" "):
                name = _spaced(identifiers[-1], identifier) or name
            return (
                None if name.harmless or _names_a_thing(name, head, identifier, between) else (name, between)
            )
    return None


def _names_a_thing(name: Name, head: bytes, identifier: bytes, between: bytes) -> bool:
    """A file, an image, a repository, a type or a method's owner: `acme/token:TAG`, `"auth.py": SUM`."""
    return (
        identifier.rpartition(b".")[2] in _EXTENSIONS
        or (head.endswith(b"/") and (between in (b":", b" ") or b"," in between))
        or (head.endswith(b"/") and between.startswith(b'":') and name.word in (b"token", b"auth"))
        or between.endswith(b" secure: ")  # ciphertext in Travis CI
        or head.endswith(b"checksum/")  # an annotation in Helm
        or (identifier == b"PASS" and head.endswith(b"--- "))  # a result of `go test`
        or (between.startswith(b"(") and not parse_name(identifier.rpartition(b".")[2]))
        or (head.endswith(b"::") and between.startswith((b'":', b"':")))
    )


def _spaced(previous: bytes, identifier: bytes) -> Name | None:
    """A name written as prose, `API key` or `public key`. A keyword such as `private` is no part of it."""
    is_keyword = previous in (b"private", b"public", b"pub") and identifier != b"key"
    name = None if is_keyword else parse_name(previous + b" " + identifier)
    return name if name and (name.harmless or name.qualifier == CONFIRMED) else None
