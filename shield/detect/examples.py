"""Fake secrets made at run time, so that no rule file or test has to hold one.

A template is text with `{{kind:argument}}` fields. docs/rules.md lists the kinds.
"""

from __future__ import annotations

import base64
import functools
import json
import os
import re
import string
import uuid
from collections.abc import Callable
from random import Random

from shield.cache import load_data
from shield.detect.checks import sums
from shield.detect.fake_keys import key_base64, key_pem
from shield.errors import ShieldError
from shield.places import data_path

_ALPHANUMERIC = string.ascii_letters + string.digits
ALPHABETS = {
    "alnum": _ALPHANUMERIC,
    "letters": string.ascii_letters,
    "lower": string.ascii_lowercase + string.digits,
    "upper": string.ascii_uppercase + string.digits,
    "digits": string.digits,
    "hex": "0123456789abcdef",
    "HEX": "0123456789ABCDEF",
    "base32": "abcdefghijklmnopqrstuvwxyz234567",
    "BASE32": "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567",
    "base64": _ALPHANUMERIC + "+/",
    "url": _ALPHANUMERIC + "-_",
    "x": "x",
    "zeros": "0",
}
_FIELD = re.compile(r"\{\{(\w+)(?::([^{}]*))?\}\}")


def expand(template: str, rng: Random) -> str:
    """Fill in each field of a template."""
    return _FIELD.sub(lambda field: _fill(field[1], field[2] or "", rng), template)


def sample(rule_id: str, rng: Random | None = None) -> str:
    """Text that a built-in rule reports: the bare token or, if it has no prefix, an assignment of it."""
    templates = _first_examples()
    if rule_id not in templates:
        raise ShieldError(f"no built-in rule is named {rule_id!r}")
    return expand(templates[rule_id], rng or Random())


@functools.cache
def _first_examples() -> dict[str, str]:
    names = sorted(name for name in os.listdir(data_path("rules", "formats")) if name.endswith(".toml"))
    rules = (rule for name in names for rule in load_data(f"formats/{name}")["rule"])
    return {rule["id"]: (rule.get("matches") or rule["passes"])[0] for rule in rules}


def _fill(kind: str, argument: str, rng: Random) -> str:
    if kind in ALPHABETS and argument.isdigit():
        return _draw(kind, int(argument), rng)
    try:
        return _STRUCTURES[kind](argument, rng)
    except (KeyError, ValueError):
        raise ShieldError(f"an example has the unknown field {kind}:{argument}") from None


def _draw(alphabet: str, length: int, rng: Random) -> str:
    return "".join(rng.choices(ALPHABETS[alphabet], k=length))


def _base64url(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def _crc62(length: str, rng: Random) -> str:
    body = _draw("alnum", int(length) - 6, rng)
    return body + sums.crc32_base62(body.encode()).decode()


def _gitlab(prefix: str, rng: Random) -> str:
    payload = _base64url(rng.randbytes(16) + b"o:1\nu:2\7")
    signed = f"{prefix}{payload}.01.0w"  # the version, then the payload's 32 characters in base 36
    return signed + sums.crc32_base36(signed.encode()).decode()


def _grafana(prefix: str, rng: Random) -> str:
    signed = prefix + _draw("alnum", 32, rng)
    return f"{signed}_{sums.crc32_little_endian_hex(signed.encode()).decode()}"


def _bech32(label: str, rng: Random) -> str:
    data = bytes(rng.choices(sums.BECH32, k=51)) + b"q"  # 32 bytes, padded with zero bits
    return f"{label}1{(data + sums.bech32(label.lower().encode(), data)).decode().upper()}"


def _nats_seed(_: str, rng: Random) -> str:
    seed = b"\x95\0" + rng.randbytes(32)
    return base64.b32encode(seed + sums.crc16(seed)).decode().rstrip("=")


def _jwt(claims: str, rng: Random) -> str:
    """`claims` is empty or such as `role=anon,iss=supabase`."""
    payload = dict(claim.split("=") for claim in claims.split(",") if claim) | {"jti": _draw("hex", 16, rng)}
    parts = (
        json.dumps(part, separators=(",", ":")).encode() for part in ({"alg": "HS256", "typ": "JWT"}, payload)
    )
    return ".".join(map(_base64url, (*parts, rng.randbytes(32))))


_STRUCTURES: dict[str, Callable[[str, Random], str]] = {
    "uuid": lambda _, rng: str(uuid.UUID(int=rng.getrandbits(128), version=4)),
    "bytes": lambda count, rng: base64.b64encode(rng.randbytes(int(count))).decode(),
    "snowflake": lambda _, rng: _base64url(str(rng.randrange(10**18, 2 * 10**18)).encode()),
    "crc62": _crc62,
    "gitlab": _gitlab,
    "grafana": _grafana,
    "bech32": _bech32,
    "nats": _nats_seed,
    "jwt": _jwt,
    "pem": key_pem,
    "der": key_base64,
}
