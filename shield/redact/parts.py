"""The secret parts of a structured value, which programs print on their own."""

from __future__ import annotations

import binascii

from shield.redact.names import is_secret_name, is_trivial

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_MAX_DEPTH = 4
# A user name, path segment or line this long is a credential itself, unless it reads as words.
_TOKEN_SIZE = 16
_SEPARATORS = bytes.maketrans(b";&?#\r\t ", b"\n" * 7)


def secret_parts(value: bytes, depth: int = 0) -> Iterator[bytes]:
    """A URL's password, the secret fields of JSON or a connection string, the lines of a key."""
    if depth == _MAX_DEPTH or value.isalnum():
        return
    for part in dict.fromkeys(part.strip() for part in _direct_parts(value)):
        if part != value and not is_trivial(part):
            yield part
            yield from secret_parts(part, depth + 1)


def url_passwords(value: bytes) -> Iterator[bytes]:
    """The credential in each URL's user information, as written and percent-decoded."""
    for rest in value.split(b"://")[1:]:
        address = rest.partition(b" ")[0]
        authority = address.partition(b"/")[0]
        if b"@" not in authority and not authority.rpartition(b":")[2].isdigit() and b":" in authority:
            authority = address  # people leave a password's slash unescaped
        user, _, password = authority.rpartition(b"@")[0].partition(b":")
        if password:
            yield from _with_decoded(password)
        if _is_token(user):
            yield from _with_decoded(user)


def _direct_parts(value: bytes) -> Iterator[bytes]:
    if value.startswith((b"{", b"[")) and (fields := _json_fields(value)):
        yield from fields
        return
    yield from url_passwords(value)
    yield from _assigned(value)
    scheme, _, credential = value.partition(b" ")
    if scheme.lower() in (b"bearer", b"basic", b"token"):
        yield credential
        yield from _basic_password(credential)
    if b"\n" in value or b"\\n" in value:
        yield from (line for line in value.replace(b"\\n", b"\n").splitlines() if _is_token(line.strip()))
        if b"\n" not in value and value.startswith(b"-----"):
            yield value.replace(b"\\n", b"\n")
    elif b"://" in value:
        path = value.partition(b"://")[2].partition(b"?")[0]
        yield from (segment for segment in path.split(b"/")[1:] if _is_token(segment))
    elif value.count(b":") == 1 and _is_token(password := value.partition(b":")[2]):
        yield password


def _json_fields(value: bytes) -> list[bytes]:
    from shield.leanjson import loads

    try:
        pending = [(False, loads(value.decode()))]
    except (ValueError, RecursionError):
        return []
    fields: list[bytes] = []
    while pending:
        secret, item = pending.pop()
        if isinstance(item, dict):
            pending += [(is_secret_name(key), inner) for key, inner in item.items()]
        elif isinstance(item, list):
            pending += [(secret, inner) for inner in item]
        elif isinstance(item, str):
            text = item.encode("utf-8", "surrogatepass")
            fields += [text] if secret or _is_token(text) else url_passwords(text)
    return fields


def _assigned(value: bytes) -> Iterator[bytes]:
    """Secret-named fields of a query or connection string: `Server=db;Password=...`."""
    if b"=" not in value:
        return
    for field in {*value.translate(_SEPARATORS).split(b"\n"), *value.split(b";")}:
        name, equals, assigned = field.partition(b"=")
        if equals and is_secret_name(name.decode("latin-1")):
            yield from _with_decoded(assigned.strip(b"\"'{} "))


def _basic_password(credential: bytes) -> Iterator[bytes]:
    try:
        decoded = binascii.a2b_base64(credential, strict_mode=True)
    except binascii.Error:
        return
    if decoded.isascii():
        yield decoded.partition(b":")[2]


def _with_decoded(part: bytes) -> Iterator[bytes]:
    yield part
    if b"%" in part:
        from urllib.parse import unquote_to_bytes

        yield unquote_to_bytes(part)


def _is_token(text: bytes) -> bool:
    runs = text.translate(None, b"+/=").replace(b"_", b"-").split(b"-")
    return (
        len(text) >= _TOKEN_SIZE
        and b"".join(runs).isalnum()
        and any(len(run) >= _TOKEN_SIZE // 2 and not (run.isalpha() and run.islower()) for run in runs)
    )
