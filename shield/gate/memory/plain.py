"""Telling at a glance that a call such as `git status` holds no secret.

Loading the redactor would take a quarter of an ordinary call's time. Any doubt here only costs that time.
"""

from __future__ import annotations

import os

from shield.gate import paths
from shield.redact.names import is_secret_name, words_of
from shield.redact.sources import MAX_ENV_FILE_SIZE, MIN_SIZE, Secrets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.policy.schema import Policy

_LONGEST_TEXT = 500
_LONGEST_WORD = 12
# Of words joined by `-`, `_` or `.`, as the parts of a token or a passphrase are.
_LONGEST_NAME = 20
_LONGEST_NUMBER = 5
_BETWEEN_NAMES = str.maketrans(dict.fromkeys("/|&;<>*~\"'()[]{}$,!?#^\\=:", " "))
_BETWEEN_WORDS = str.maketrans("-_.", "   ")
# Even a plain word may be a password after one of these, or after a flag of one of these programs.
_CUES = (
    "pass pw secret token key auth cred basic bearer identified login sql maria mongo redis mosquitto ldap"
)


def is_plain(text: str, policy: Policy) -> bool:
    """Whether the text is only short, ordinary words, none of them a configured secret."""
    if policy.rules or policy.scan.plugins or len(text) > _LONGEST_TEXT or not text.isascii():
        return False
    if any(cue in text.lower() for cue in _CUES.split()) or " -u" in text:
        return False
    assigned = [
        piece.rpartition(" ")[2] for piece in text.replace(":", "=").replace(" =", "=").split("=")[:-1]
    ]
    if any(map(is_secret_name, assigned)):
        return False
    names = text.translate(_BETWEEN_NAMES).split()
    return all(map(_is_ordinary, names)) and not _may_be_configured(text.encode(), policy)


def _is_ordinary(name: str) -> bool:
    return len(name) <= _LONGEST_NAME and all(map(_is_word, name.translate(_BETWEEN_WORDS).split()))


def _is_word(word: str) -> bool:
    if word.isdigit():
        return len(word) <= _LONGEST_NUMBER
    letters = word[:-1] if word[-1].isdigit() else word  # python3
    humps = words_of(letters)
    reads_as_words = len(humps) == 1 or min(map(len, humps), default=0) > 2  # useState
    return len(word) <= _LONGEST_WORD and letters.isalpha() and reads_as_words


def _may_be_configured(text: bytes, policy: Policy) -> bool:
    secrets = Secrets()
    secrets.add_all((), policy.redact.env, (), os.environ)
    # A secret of the shortest size, or the start of a longer one, in whatever way the rest is quoted.
    pieces = {text[start : start + MIN_SIZE] for start in range(len(text) - MIN_SIZE + 1)}
    if any(value[:MIN_SIZE] in pieces for value in secrets.names):
        return True
    # The files are not parsed, since importing their parser takes longer than all the rest.
    root = os.path.dirname(policy.files.get("repository", ""))
    for name in policy.redact.env_files:
        content = paths.content_of(os.path.join(root, os.path.expanduser(name)), MAX_ENV_FILE_SIZE) or b""
        if b"\0" in content or any(piece in content for piece in pieces):
            return True
    return False
