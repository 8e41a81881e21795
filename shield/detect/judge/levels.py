"""From a score to a level and its reason.

The score says how likely a value is a credential at all. Blocking also takes a value that someone would
mind losing, in a place where dummies are not the rule.
"""

from __future__ import annotations

from shield.detect.judge.candidate import HEADER, LOGIN, NEAR, URL
from shield.detect.judge.features import SAMPLE
from shield.detect.judge.memo import memoised
from shield.detect.judge.names import CONFIRMED, UNKNOWN_SUFFIX
from shield.model import BLOCK, WARN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.detect.judge.candidate import Candidate
    from shield.detect.judge.features import Features
    from shield.detect.judge.model import Model
    from shield.detect.judge.names import Name

# English and identifiers cost about 3.5 bits a character to guess, random characters 5 to 7.
_RANDOM_BITS_PER_CHARACTER = 4.6
_RANDOM_BITS_PER_LETTER = 5
_STRONG_BITS, _LONG_BITS = 48, 60
# Random characters now and then spell "fake" or "todo", but not "example".
_CHANCE_WORD, _CERTAIN_WORD = 4, 6
_SHORTEST_KEY, _SHORTEST_HEX_KEY = 16, 20
_API_WORDS = {b"api", b"apikey", b"access", b"secret", b"app"}
_NOUNS = {"auth": "credential", "session": "session id"}
_PLACES_OF_DUMMIES = {
    "test": "a test",
    "recording": "a test",
    "docs": "documentation or an example",
    "prose": "documentation or an example",
    "vendored": "vendored code",
}


def is_instruction(features: Features) -> bool:
    """Whether the value tells its reader to put the secret there. Its own features are enough to say."""
    return features["instructing"] > 0.25 and _instructs(features) and not features["factory_default"]


def grade(
    candidate: Candidate, features: Features, traits: frozenset[str], model: Model
) -> tuple[str, str] | None:
    """The level and why, or None for nothing."""
    place = _place_of_dummies(traits)
    if candidate.name.word == b"mnemonic" and _is_recovery_phrase(candidate.value.split()):
        return (WARN, f"recovery phrase in {place}") if place else (BLOCK, "a wallet's recovery phrase")
    score = model.score(tuple(features.values()))
    if score < model.warn_score and not features["basic"]:
        return None
    noun = _NOUNS.get(candidate.name.kind, candidate.name.kind)
    is_sure = score >= model.block_score
    if "recording" in traits and candidate.form == HEADER and is_sure and not is_made_up(features):
        return BLOCK, f"{noun} recorded from a real request"
    if not is_random(features):
        if "translation" in traits:
            return None  # a word for "password"
        if features["local_line"] or (place and candidate.form in (URL, LOGIN) and not is_sure):
            return None  # a local default, or the syntax on show
        if "development" in traits or not is_composed(features):
            return WARN, f"guessable {noun}, perhaps a dummy or a default"
    if place:
        return WARN, f"real-looking {noun} in {place}"
    is_doubtful = not is_sure or candidate.form == NEAR or _is_vague(candidate.name, features)
    if is_doubtful or _may_be_digest(candidate, features) or _may_be_identifier(candidate):
        return WARN, f"hard-to-guess value that may be a {noun}"
    return BLOCK, f"hard-to-guess {noun} written as a literal"


@memoised
def _place_of_dummies(traits: frozenset[str]) -> str:
    return next((place for trait, place in _PLACES_OF_DUMMIES.items() if trait in traits), "")


def _is_recovery_phrase(words: list[bytes]) -> bool:
    """BIP 39 draws 12 to 24 words of three to eight letters. Stand-ins repeat one word."""
    is_drawn = len(words) in range(12, 25, 3) and len(set(words)) >= len(words) - 2
    return is_drawn and all(word.isalpha() and 3 <= len(word) <= 8 for word in words)


def _may_be_identifier(candidate: Candidate) -> bool:
    """What a secret is looked up by, a name (`db-creds-7h8f3kd92j`), a cache key or a blockchain's hash."""
    name, value = candidate.name, candidate.value
    words, _, tail = value.rpartition(b"-")
    if candidate.between.startswith(b"(") and (b"get" in name.words or (value.isalpha() and value.islower())):
        return True
    if name.kind == "password" or not (words.replace(b"-", b"").isalpha() and value.islower()):
        return name.kind == "token" and value.startswith(b"0x")
    return name.words == [b"key"] or (b"-" in words and len(tail) <= 10)


def _is_vague(name: Name, features: Features) -> bool:
    """`key_slot` or `auth_state` may hold anything, and a short or UUID `key` is mostly an index."""
    is_short = features["length"] < (_SHORTEST_HEX_KEY if features["hex"] else _SHORTEST_KEY)
    is_unconfirmed = name.kind in ("key", "auth") and name.qualifier != CONFIRMED
    return is_unconfirmed and (is_short or name.suffix == UNKNOWN_SUFFIX or bool(features["uuid"]))


def _may_be_digest(candidate: Candidate, features: Features) -> bool:
    """`"key": "<hash>"` in data, and an OpenPGP key's id or fingerprint, look just like a key."""
    if candidate.name.kind != "key" or not features["hex"] or _API_WORDS.intersection(candidate.name.words):
        return False
    is_index = candidate.name.words == [b"key"] and features["mapped"] and not features["path_config"]
    return bool(is_index) or (features["length"] in (16, 40) and not features["lower"])


def _stock_words(features: Features) -> float:
    return features["instructing"] + features["casual"] + features["common"] + features["credential"]


def _instructs(features: Features) -> bool:
    instructing = round(features["instructing"] * min(features["length"], SAMPLE))
    is_noise = features["bits_per_character"] > _RANDOM_BITS_PER_CHARACTER + 1
    return instructing >= (_CERTAIN_WORD if is_noise else _CHANCE_WORD)


def is_made_up(features: Features) -> bool:
    """Whether the value was typed as a stand-in: stock words, counting, or a repeat of the text nearby."""
    return (
        _instructs(features)
        or _stock_words(features) > 0.4
        or features["patterned"] > 0.45
        or features["name_in_value"] > 0.6
        or (bool(features["echoed"]) and features["bits"] < _STRONG_BITS)
    )


def is_random(features: Features) -> bool:
    """Whether a machine drew the value."""
    if is_made_up(features):
        return False
    if features["uuid"] or (features["hex"] and features["length"] >= 16 and features["digits"] < 1):
        return True
    return features["bits"] >= _STRONG_BITS and (
        features["bits_per_character"] >= _RANDOM_BITS_PER_CHARACTER
        or features["bits_per_letter"] > _RANDOM_BITS_PER_LETTER
        or (features["bits"] >= _LONG_BITS and features["digits"] > 0.2 and features["switches"] > 0.15)
    )


def is_composed(features: Features) -> bool:
    """Whether a person made the value up to satisfy a password policy."""
    if features["length"] < 10 or features["spaces"] or _stock_words(features) > 0.2 or is_made_up(features):
        return False
    return features["classes"] >= (3 if features["bits"] >= _STRONG_BITS else 4)
