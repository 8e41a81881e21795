"""Values that are plainly no secret, told apart cheaply so that the model need not be loaded."""

from __future__ import annotations

from shield.detect.judge.names import CONFIRMED
from shield.detect.judge.words import (
    DIGITS,
    HEX,
    IDENTIFIER,
    LETTERS,
    LOWER,
    SHAPES,
    count_digits,
    vocabulary,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.detect.judge.names import Name

_VALUES = vocabulary("values")
_HARMLESS_STARTS = _VALUES["harmless_starts"]
_EMPTY = frozenset(_VALUES["empty"])

SHORTEST_VALUE = 4
_SHORTEST_SEALED = 340  # a Kubernetes sealed secret starts with the length of a whole RSA block
_MOST_SPACES = 23  # the longest wallet recovery phrase has 24 words

_BRACKETS = {b"{": b"}", b"<": b">", b"[": b"]", b"%": b"%", b"@": b"@", b"(": b")"}
_INTERPOLATIONS = ((b"{", b"}"), (b"$(", b")"), (b"%(", b")"), (b"\\(", b")"), (b"<", b">"))
_CHOSEN_KINDS = ("password", "secret")
_MASKS = (b"[REDACTED", b"xxxxxx", b"XXXXXX", b"****", b"...")
_WORDING = LETTERS + b"_-. "


def is_harmless(value: bytes) -> bool:
    """Whether the value is a hash, ciphertext, a public key, an address, a marker or a reference."""
    return (
        len(value) < SHORTEST_VALUE
        or value.startswith(_HARMLESS_STARTS)
        or _is_number_or_address(value)
        or (len(value) > _SHORTEST_SEALED and value.startswith((b"AgA", b"AgB", b"AgC", b"AgD")))
        or b"://" in value
        or _is_database_hash(value)
        or _is_account_key(value)
        or _is_path(value)
        or _is_masked(value)
        or is_foreign(value)
        or value.lower() in _EMPTY
        or (not value.isalnum() and (_is_reference(value) or _is_between_strings(value)))
    )


def _is_masked(value: bytes) -> bool:
    return max(map(value.find, _MASKS)) >= 0 or (len(value) > 11 and not value.strip(value[:1]))


def _is_path(value: bytes) -> bool:
    return value.startswith(b"/") and value[1:4].islower() and value[1:].lstrip(LOWER).startswith(b"/")


def _is_database_hash(value: bytes) -> bool:
    """How MySQL and PostgreSQL store a password: a short mark, then a digest."""
    mark = {41: b"*", 35: b"md5"}.get(len(value))
    return bool(mark and value.startswith(mark) and not value[len(mark) :].translate(None, HEX))


def _is_account_key(value: bytes) -> bool:
    """The public key that names a NATS operator, account, user or server, or a Stellar account."""
    return len(value) == 56 and value[0] in b"OAUNG" and value[1] in b"ABCD" and value.isupper()


def _is_number_or_address(value: bytes) -> bool:
    """A duration or a version, a machine word in hexadecimal, or the 20 bytes of an Ethereum address."""
    if not value.startswith(b"0x"):
        return value[:1].isdigit() and b"." in value and value.lstrip(DIGITS + b".") in (b"", b"s", b"ms")
    digits = len(value) - 2 - len(value[2:].lstrip(HEX))
    return b"," not in value and (digits <= 16 or digits == 40) and len(value) - digits <= len(b"0xULL")


def is_foreign(value: bytes) -> bool:
    """Letters beyond ASCII make a word of another language, unless digits make it a password."""
    return b"\\u" in value or not (value.isascii() or count_digits(value) > 1)


def _is_reference(value: bytes) -> bool:
    """`$NAME`, `${NAME}`, `{{ name }}`, `<name>`, `%NAME%` and their kin, alone or inside other text."""
    if value.startswith((b"${", b"$(", b"{{", b"#{", b"%{", b"<%", b"{%", b"<?", b"{$", b"$env:")):
        return True
    if b"}}" in (template := value.partition(b"{{")[2]) or template[:1].islower():
        return True
    if value.startswith(b"$") and _is_name(value[1:]):
        return True
    if _BRACKETS.get(value[:1]) == value[-1:] and _is_name(value[1:-1]):
        return True
    for opening, closing in _INTERPOLATIONS:
        inside, closed, _ = value.partition(opening)[2].partition(closing)
        if closed and len(inside) > 2 and _is_name(inside.strip(b"{$")):
            return True
    return False


def _is_name(text: bytes) -> bool:
    """Whether the text is written as people write names, which random characters seldom are."""
    if text.translate(None, _WORDING + DIGITS):
        return False
    if text.isupper() or text.islower():
        return count_digits(text) <= 2
    return b" " in text or len(text.translate(None, LOWER + b"_.-")) <= min(3, len(text) // 3)


def _is_between_strings(value: bytes) -> bool:
    """What `"password=" + value + "&"` has between its second and third quotes."""
    is_joined = b" " in value or (value[0] == value[-1] and count_digits(value) <= 2)
    return is_joined and value.startswith((b"+", b".", b",", b")", b";"))


def may_be_passphrase(value: bytes, name: Name) -> bool:
    """Whether words with spaces between could be a secret, rather than a label or a message about one."""
    if value.count(b" ") * 16 < len(value):
        return True  # random characters, a space among them
    lowered = value.lower()
    return name.word == b"mnemonic" or (
        name.kind in _CHOSEN_KINDS
        and value.count(b" ") <= _MOST_SPACES
        and not any(word in lowered for word in _VALUES["credential"])
    )


def is_expression(value: bytes) -> bool:
    """Whether a value without quotes starts as a variable, a call, an index or a member does in code."""
    if value.startswith(b"$"):
        variable = value[1 : len(value) - len(value[1:].lstrip(IDENTIFIER))]
        return len(variable) > 3 and _is_name(variable)
    rest = value.lstrip(b"&*!@").lstrip(IDENTIFIER + b".")
    if not rest.startswith((b"(", b"[", b"->", b"::", b"?.", b"<", b"{", b"!(")):
        return False
    is_call = rest.startswith(b"(") and rest.rstrip(b";,").endswith(b")")
    if is_call or rest.startswith((b'("', b"('")):
        return True
    head = value[: len(value) - len(rest)]
    is_noise = count_digits(rest) > 2 or len(rest.translate(None, b"~^#@%|")) < len(rest)
    return len(head) > 2 and (b"." in head or _is_name(head)) and not is_noise


def is_plain_words(value: bytes) -> bool:
    """Whether the value is a short number, or letters in the case and at the length of words."""
    if value.isdigit():
        return len(value) < 16
    if value.translate(None, _WORDING + b":/"):
        return False
    shape = value.translate(SHAPES)
    if len(value) >= 12 and len(value.translate(None, b"aeiouAEIOU_-. :/")) > 0.72 * len(value):
        return False  # too few vowels
    if b"." not in shape and b"Aaa" not in shape:
        return len(value) < 16 and b"aA" not in shape
    return 5 * shape.count(b"aA") < len(value) and shape.count(b"AAa") < 2 and b"aAaA" not in shape


def words_may_be_secret(value: bytes, name: Name, is_bare: bool, is_loose: bool) -> bool:
    """People choose words as passwords. Anywhere else, words are the name of something."""
    names_credential = max(map(value.lower().find, _VALUES["credential"])) >= 0
    is_variable = is_bare and (b"." in value or (names_credential and b"_" in value))
    if is_variable or is_loose:
        return False
    return name.kind in _CHOSEN_KINDS or (name.qualifier == CONFIRMED and not names_credential)
