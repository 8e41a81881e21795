"""Offline checks of tokens: checksums, structure, and places where a value is public by design."""

from __future__ import annotations

import base64
import re

from shield.detect import checks_sums as sums
from shield.detect.checks_common import Outcome, around, before, decode_base64
from shield.detect.placeholders import is_placeholder
from shield.model import BLOCK, WARN

_PUBLIC_CLAIMS = re.compile(
    rb'"role":\s*"anon"'  # Supabase's browser key
    rb'|"iss":\s*"supabase-demo"'  # the keys of every local Supabase
    rb'|"aud":\s*"raw\.githubusercontent\.com"'  # image links that GitHub signs for five minutes
)
_SAMPLE_CLAIMS = re.compile(rb'"sub":\s*"1234567890",\s*"name":\s*"John Doe"|"iss":\s*"joe"')  # jwt.io, RFC 7519
_FIREBASE_CLIENT = re.compile(rb"(?i)auth_?domain|firebaseapp\.com|messaging_?sender_?id|mobilesdk_app_id|gcm_sender_id")
_PUBLIC_NAME = re.compile(
    rb"(?i)(?:pub(?:lic|lishable)?|site|cache|idempotency|next.?page)(?:.?api)?.?(?:key|token)\W*\Z"
)
_SECRET_NAME = re.compile(rb"(?i)(?:secret|private)(?:.?key)?\W*\Z")
_NAME_GOES_ON = re.compile(rb"[-_./]\w")
_SIGNED_FIELDS = re.compile(rb"sv=20[0-9]{2}-|skn=")
# Base64 in one piece, or in long lines that may be quoted, escaped or indented.
_ENCODED_REACH = 160
_ENCODED_DATA = re.compile(rb"""[A-Za-z0-9+/]*(?:[\s"',\\]+(?:[A-Za-z0-9+/]{40,}|[A-Za-z0-9+/]*\Z|n(?=\W)))*""")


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
    return BLOCK, ""


def discord_token(value: bytes, text: bytes, start: int) -> Outcome:
    """The first part is the bot's numeric id in base64."""
    return (BLOCK, "") if decode_base64(value.partition(b".")[0]).isdigit() else (None, "no id inside")


def aws_key_id(value: bytes, text: bytes, start: int) -> Outcome:
    if len(value) == 40:  # detect-secrets has the id and the secret in one plugin
        return mixed_case(value, text, start)
    if before(text, start, 24).lower().endswith((b"credential=", b"credential%3d", b"?awsaccesskeyid=")):
        return WARN, "in a signed request, which shows the key's id but not its secret"
    return BLOCK, ""


def google_api_key(value: bytes, text: bytes, start: int) -> Outcome:
    if _FIREBASE_CLIENT.search(around(text, start, 600)):
        return WARN, "a Firebase client key: public by design if restricted to Firebase"
    return BLOCK, ""


def random_body(value: bytes, text: bytes, start: int) -> Outcome:
    """For a short prefix before a mixed-case alphabet, which a name in code can also fit."""
    tail = value[-24:]
    if tail in (tail.lower(), tail.upper()) and not any(chr(byte).isdigit() for byte in tail):
        return None, "a name"
    return BLOCK, ""


def long_and_random(value: bytes, text: bytes, start: int) -> Outcome:
    """For patterns that set no least length."""
    if len(value.rpartition(b"/services/")[2]) < 30:
        return None, "too short"
    return random_body(value, text, start)


def named_value(value: bytes, text: bytes, start: int) -> Outcome:
    """For a value known only by the name it is assigned to."""
    if _PUBLIC_NAME.search(before(text, start, 48)):
        return None, "named as public"
    if value.islower() and not any(chr(byte).isdigit() for byte in value):
        return None, "a name"
    return BLOCK, ""


def named_secret(value: bytes, text: bytes, start: int) -> Outcome:
    """For vendors whose public key has the same shape as their secret: only the name tells them apart."""
    if _SECRET_NAME.search(before(text, start, 48)):
        return named_value(value, text, start)
    return None, "not named as secret"


def mixed_case(value: bytes, text: bytes, start: int) -> Outcome:
    """For base64, whose alphabet also spells hex digests and file paths."""
    if value in (value.lower(), value.upper()):
        return None, "a digest or a path"
    return named_value(value, text, start)


def not_in_name(value: bytes, text: bytes, start: int) -> Outcome:
    """For a prefix that is a common word: `cache-key-<digest>` and `/fc-<digest>.png` are names."""
    end = start + len(value)
    if before(text, start, 1) in (b"-", b"_", b".", b"/", b"#") or _NAME_GOES_ON.match(text, end):
        return None, "part of a name"
    return random_body(value, text, start)


def standalone(value: bytes, text: bytes, start: int) -> Outcome:
    """For a prefix of letters, which turns up by chance in images, fonts and other base64."""
    end = start + len(value)
    sides = before(text, start, _ENCODED_REACH), text[end : end + _ENCODED_REACH]
    is_spliced = text[end : end + 1] in (b"+", b"/") or sides[0].endswith(b"+")
    if is_spliced or b"AAAAA" in value or any(map(_is_encoded_data, sides)):
        return None, "part of encoded data"
    return random_body(value, text, start)


def _is_encoded_data(stretch: bytes) -> bool:
    return len(stretch) == _ENCODED_REACH and _ENCODED_DATA.fullmatch(stretch) is not None


def azure_signature(value: bytes, text: bytes, start: int) -> Outcome:
    """A shared access signature names a service version or, for messaging, a policy."""
    if _SIGNED_FIELDS.search(around(text, start, 400)):
        return BLOCK, ""
    return WARN, "a signed link"
