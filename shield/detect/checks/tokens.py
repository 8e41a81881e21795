"""Offline checks of tokens: checksums, structure, and places where a value is public by design."""

from __future__ import annotations

import base64
import re

from shield.detect.checks import sums
from shield.detect.checks.common import ONLY_WARN, Outcome, around, before, decode_base64
from shield.detect.checks.context import mixed_case, random_body
from shield.detect.placeholders import is_placeholder
from shield.model import BLOCK, WARN

_PUBLIC_CLAIMS = re.compile(
    rb'"role":\s*"anon"'  # Supabase's browser key
    rb'|"iss":\s*"supabase-demo"'  # the keys of every local Supabase
    rb'|"aud":\s*"raw\.githubusercontent\.com"'  # image links that GitHub signs for five minutes
)
_SAMPLE_CLAIMS = re.compile(
    rb'"sub":\s*"1234567890",\s*"name":\s*"John Doe"|"iss":\s*"joe"'
)  # jwt.io, RFC 7519
_LONGEST_TOY_CLAIMS = 120
_TIMES = re.compile(rb'"(?:iat|exp|nbf)":\s*"?\d+')
# Any number may be an id, and so may letters in mixed case.
_HOLDER = re.compile(
    rb'[\d@]|[a-z][A-Z]\w*[a-z][A-Z]|"(?:iss|aud)"'
    rb"|(?i:sub|user|name|id\b|jti|login|role|scope|admin|access|account|key|token|client|tenant|org|perm)"
)
_FIREBASE_CLIENT = re.compile(
    rb"(?i)auth_?domain|firebaseapp\.com|messaging_?sender_?id|mobilesdk_app_id|gcm_sender_id"
)
_SIGNED_FIELDS = re.compile(rb"sv=20[0-9]{2}-|skn=")


def _summed(found: bytes, expected: bytes) -> Outcome:
    return (BLOCK, "valid checksum") if found == expected else (WARN, "the checksum does not match")


def crc32_base62(value: bytes, text: bytes, start: int) -> Outcome:
    body = value.partition(b"_")[2]
    return _summed(body[-6:], sums.crc32_base62(body[:-6]))


def gitlab_checksum(value: bytes, text: bytes, start: int) -> Outcome:
    """Only routable tokens, which have a dot, carry one."""
    if b"." not in value:
        return random_body(value, text, start)
    return _summed(value[-7:], sums.crc32_base36(value[:-7]))


def grafana_checksum(value: bytes, text: bytes, start: int) -> Outcome:
    signed, _, checksum = value.rpartition(b"_")
    return _summed(checksum, sums.crc32_little_endian_hex(signed))


def bech32_checksum(value: bytes, text: bytes, start: int) -> Outcome:
    label, _, data = value.lower().rpartition(b"1")
    return _summed(data[-6:], sums.bech32(label, data[:-6]))


def nats_checksum(value: bytes, text: bytes, start: int) -> Outcome:
    """Two capitals are too weak a prefix to warn on."""
    seed = base64.b32decode(value + b"======")
    return (BLOCK, "valid checksum") if seed[-2:] == sums.crc16(seed[:-2]) else (None, "not a seed")


def json_web_token(value: bytes, text: bytes, start: int) -> Outcome:
    header, claims, *_, signature = value.split(b".")
    if b'"alg"' not in decode_base64(header):
        return WARN, "signed data with no algorithm in its header"
    decoded = decode_base64(claims)
    if _PUBLIC_CLAIMS.search(decoded):
        return None, "a public token"
    if _SAMPLE_CLAIMS.search(decoded) or is_placeholder(signature):
        return None, "a sample token"
    if _names_nobody(decoded):
        return WARN, "its claims name no holder and no right, as in a test"
    return BLOCK, ""


def _names_nobody(claims: bytes) -> bool:
    is_small_object = len(claims) <= _LONGEST_TOY_CLAIMS and claims.isascii() and claims.endswith(b"}")
    return is_small_object and not _HOLDER.search(_TIMES.sub(b"", claims))


def discord_token(value: bytes, text: bytes, start: int) -> Outcome:
    """The first part is the bot's numeric id in base64."""
    return (BLOCK, "") if decode_base64(value.partition(b".")[0]).isdigit() else (None, "no id inside")


def aws_key_id(value: bytes, text: bytes, start: int) -> Outcome:
    if len(value) == 40:  # detect-secrets has the id and the secret in one plugin
        return mixed_case(value, text, start)
    if before(text, start, 24).lower().endswith((b"credential=", b"credential%3d", b"?awsaccesskeyid=")):
        return ONLY_WARN, "in a signed request, which shows the key's id but not its secret"
    return BLOCK, ""


def google_api_key(value: bytes, text: bytes, start: int) -> Outcome:
    if _FIREBASE_CLIENT.search(around(text, start, 600)):
        return ONLY_WARN, "a Firebase client key: public by design if restricted to Firebase"
    return BLOCK, ""


def azure_signature(value: bytes, text: bytes, start: int) -> Outcome:
    """A shared access signature names a service version or, for messaging, a policy."""
    if _SIGNED_FIELDS.search(around(text, start, 400)):
        return BLOCK, ""
    return WARN, "a signed link"
