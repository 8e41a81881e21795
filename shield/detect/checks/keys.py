"""Offline checks of private keys."""

from __future__ import annotations

import re

from shield.detect.checks.common import ONLY_WARN, Outcome, around, decode_base64
from shield.detect.placeholders import is_placeholder
from shield.model import BLOCK, WARN

# An Ed25519 key, the shortest, takes 64 characters.
SHORTEST_BODY = 60
# Documents shorten a key with dots. What they keep of one is harmless up to about here.
LONGEST_EXCERPT = 400
# An RSA key starts with its public modulus, of which documents show a line.
RSA_FIRST_LINES = 100
# An OpenSSH key starts with its public half, which takes at least this many characters.
OPENSSH_PUBLIC_PART = 215

_CAPITALS = bytes(range(ord("A"), ord("Z") + 1))
_ARMOUR = re.compile(rb"-{4,} ?(?:BEGIN|END)[A-Z0-9 ]+-*")
_LINE_BREAK_ESCAPE = re.compile(rb"\\+(?:[nrt]|u000[aAdD])|%0[aAdD]")
_BASE64_RUN = re.compile(rb"[A-Za-z0-9+/]{16,}")
_ELLIPSIS = re.compile(rb"\.\.\.|\xe2\x80\xa6|\*\*\*|(?i:[\[<(] ?(?:snip|redacted|truncated|omitted))")
# PKCS #8, traditional PEM, PuTTY, and OpenSSH with a cipher name longer than "none".
_PASSPHRASE = re.compile(
    rb"-BEGIN ENCRYPTED |Proc-Type: 4,ENCRYPTED|Encryption: aes|b3BlbnNzaC1rZXktdjEAAAAA[C-Z]"
)


def armoured_key(value: bytes, text: bytes, start: int) -> Outcome:
    """A key between its markers counts if its body is random enough to be one, well-formed or not."""
    runs = _body_runs(value)
    size = sum(len(run) for run in runs if _is_key_material(run))
    if size < SHORTEST_BODY:
        return None, "no key between the markers"
    if size < LONGEST_EXCERPT and _ELLIPSIS.search(text, start, start + len(value) + 8):
        return None, "a shortened key"
    if size < RSA_FIRST_LINES and runs[0].startswith(b"MII"):
        return None, "only the start of a key"
    return _by_protection(value)


def der_key(value: bytes, text: bytes, start: int) -> Outcome:
    """With no markers, a key counts if most of the length that its DER header announces is there."""
    header = decode_base64(value[:8])
    length = header[1] if header[1] < 0x80 else int.from_bytes(header[2 : 2 + (header[1] & 0x7F)])
    size = sum(len(run) for run in _body_runs(value) if _is_key_material(run))
    if size * 3 / 4 >= 0.6 * length:
        return BLOCK, ""
    return (WARN, "part of a key") if size >= LONGEST_EXCERPT else (None, "only the start of a key")


def openssh_key(value: bytes, text: bytes, start: int) -> Outcome:
    if sum(map(len, _body_runs(value))) <= OPENSSH_PUBLIC_PART:
        return None, "only the start of a key"
    return _by_protection(value)


def putty_key(value: bytes, text: bytes, start: int) -> Outcome:
    private_lines = value.rpartition(b"Private-Lines:")[2]
    if not any(map(_is_key_material, _body_runs(private_lines))):
        return None, "no key in it"
    return _by_protection(value)


def json_web_key(value: bytes, text: bytes, start: int) -> Outcome:
    """A one-letter member is private key material only beside a key type."""
    if b"kty" in around(text, start, 4096) and _is_key_material(value):
        return BLOCK, ""
    return None, "not a JSON Web Key"


def _by_protection(key: bytes) -> Outcome:
    if _PASSPHRASE.search(key):
        return ONLY_WARN, "encrypted, and only as safe as its passphrase"
    return BLOCK, ""


def _body_runs(key: bytes) -> list[bytes]:
    body = _LINE_BREAK_ESCAPE.sub(b"\n", _ARMOUR.sub(b"\n", key))
    return _BASE64_RUN.findall(body.replace(b"\\", b""))


def _is_key_material(run: bytes) -> bool:
    """Base64 of random bytes, as opposed to names in code, filler, or the hex of a header."""
    capitals = len(run) - len(run.translate(None, _CAPITALS))
    if not 0.1 * len(run) < capitals < 0.9 * len(run) or len(set(run)) < min(len(run) // 3, 32):
        return False
    return not is_placeholder(run)
