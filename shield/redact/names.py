"""Telling from a name or a value alone whether it is likely to be secret."""

from __future__ import annotations

# Unambiguous at the end of a word too, as in PGPASSWORD.
_SECRET_ENDINGS = (
    *("password", "passwd", "passphrase", "secret", "token", "credential", "credentials"),
    *("apikey", "accesskey", "privatekey", "secretkey", "accountkey", "connectionstring"),
)
_SECRET_WORDS = frozenset(
    {"key", "pass", "pwd", "pw", "pat", "auth", "authorization", "creds", "cookie", "secrets"}
    | {"passwords", "dsn", "salt", "pepper", "bearer", "jwt", "webhook", "sig", "psk", "passcode"}
)
# A last word that makes the name one about a secret: TOKEN_FILE, SSH_AUTH_SOCK, KEY_ID.
_DESCRIBING_WORDS = frozenset(
    {"file", "path", "dir", "folder", "home", "sock", "socket", "store", "helper", "command", "cmd"}
    | {"name", "names", "id", "arn", "type", "kind", "mode", "method", "scheme", "provider", "backend"}
    | {"url", "uri", "endpoint", "host", "port", "domain", "region", "issuer", "audience", "scope"}
    | {"user", "username", "email", "header", "prefix", "format", "algorithm", "version", "policy"}
    | {"ttl", "timeout", "expiry", "expires", "expiration", "length", "size", "limit", "count"}
    | {"enabled", "disabled", "required", "ms", "seconds", "location", "source"}
)
_PUBLIC_WORDS = frozenset({"public", "publishable", "pub"})
# Words after which "key" is an index, not a credential.
_OTHER_KEYS = frozenset(
    {"cache", "sort", "partition", "primary", "foreign", "idempotency", "config", "object", "project", "gpg"}
)
_COMMON_VALUES = frozenset(
    b"""true false yes no on off none null nil undefined enabled disabled default required optional auto
    always never unset empty debug info warn warning error trace verbose test testing dev development local
    localhost staging prod production 127.0.0.1 0.0.0.0 utf-8 utf8 json http https bearer basic oauth oauth2
    password secret token changeme example admin root user guest postgres postgresql mysql redis""".split()
)
_SHORTEST_LIKELY = 6
_SHORTEST_NUMBER = 8


def words_of(name: str) -> list[str]:
    """The lower-case words of a name in any convention: DB_PASSWORD, db-password, dbPassword."""
    spaced, previous = [], ""
    for char in name:
        if char.isupper() and previous.islower():
            spaced.append(" ")
        spaced.append(char if char.isalpha() else " ")
        previous = char
    return "".join(spaced).lower().split()


def is_secret_name(name: str) -> bool:
    """Whether a variable or field of this name usually holds a secret."""
    words = words_of(name)
    if not words or name == "PWD" or _PUBLIC_WORDS.intersection(words):
        return False
    if words[-2:] in (["webhook", "url"], ["secret", "id"], ["connection", "string"]):
        return True
    if words[-1] in _DESCRIBING_WORDS:
        return False
    return any(
        word.endswith(_SECRET_ENDINGS)
        or (word in _SECRET_WORDS and not (word == "key" and before in _OTHER_KEYS))
        for before, word in zip(["", *words], words, strict=False)
    )


def is_trivial(value: bytes, shortest: int = _SHORTEST_LIKELY) -> bool:
    """Whether masking the value would blank ordinary text: `true`, `8080`, `production`."""
    if value.replace(b".", b"").isdigit():
        return len(value) < _SHORTEST_NUMBER
    return len(value) < shortest or value.lower() in _COMMON_VALUES
