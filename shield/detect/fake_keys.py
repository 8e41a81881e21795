"""Private keys with the right structure and random numbers. They parse, and protect nothing."""

from __future__ import annotations

import base64
import textwrap
from collections.abc import Callable
from random import Random

_INTEGER, _BIT_STRING, _OCTET_STRING, _SEQUENCE = 0x02, 0x03, 0x04, 0x30
_RSA_ALGORITHM = bytes.fromhex("300d06092a864886f70d0101010500")
_ED25519_ALGORITHM = bytes.fromhex("300506032b6570")
_P256_CURVE = bytes.fromhex("06082a8648ce3d030107")


def key_base64(kind: str, rng: Random) -> str:
    """The key on one line, with no markers."""
    return base64.b64encode(_KINDS[kind][1](rng)).decode()


def key_pem(kind: str, rng: Random) -> str:
    label = _KINDS[kind][0]
    lines = textwrap.wrap(key_base64(kind, rng), 70 if kind == "openssh" else 64)
    headers = [""] if kind == "pgp" else []
    return "\n".join([f"-----BEGIN {label}-----", *headers, *lines, f"-----END {label}-----"])


def _der(tag: int, *parts: bytes) -> bytes:
    content = b"".join(parts)
    if len(content) < 0x80:
        return bytes([tag, len(content)]) + content
    length = len(content).to_bytes(1 if len(content) < 0x100 else 2, "big")
    return bytes([tag, 0x80 | len(length)]) + length + content


def _integer(number: int) -> bytes:
    return _der(_INTEGER, number.to_bytes(number.bit_length() // 8 + 1, "big"))


def _odd(bits: int, rng: Random) -> int:
    return rng.getrandbits(bits) | 3 << bits - 2 | 1


def _rsa(rng: Random) -> bytes:
    p, q, d = _odd(1024, rng), _odd(1024, rng), _odd(2046, rng)
    numbers = (0, p * q, 65537, d, p, q, d % (p - 1), d % (q - 1), _odd(1022, rng))
    return _der(_SEQUENCE, *map(_integer, numbers))


def _pkcs8(rng: Random) -> bytes:
    return _der(_SEQUENCE, _integer(0), _RSA_ALGORITHM, _der(_OCTET_STRING, _rsa(rng)))


def _ec(rng: Random) -> bytes:
    point = _der(_BIT_STRING, b"\0\4", rng.randbytes(64))
    scalar = _der(_OCTET_STRING, rng.randbytes(32))
    return _der(_SEQUENCE, _integer(1), scalar, _der(0xA0, _P256_CURVE), _der(0xA1, point))


def _ed25519(rng: Random) -> bytes:
    seed = _der(_OCTET_STRING, rng.randbytes(32))
    return _der(_SEQUENCE, _integer(0), _ED25519_ALGORITHM, _der(_OCTET_STRING, seed))


def _ssh_strings(*strings: bytes) -> bytes:
    return b"".join(len(string).to_bytes(4, "big") + string for string in strings)


def _openssh(rng: Random) -> bytes:
    point = rng.randbytes(32)
    public = _ssh_strings(b"ssh-ed25519", point)
    private = rng.randbytes(4) * 2 + public + _ssh_strings(rng.randbytes(32) + point, b"")
    private += bytes(range(1, -len(private) % 8 + 1))
    return (
        b"openssh-key-v1\0"
        + _ssh_strings(b"none", b"none", b"")
        + b"\0\0\0\1"
        + _ssh_strings(public, private)
    )


def _pgp(rng: Random) -> bytes:
    """One unprotected version 4 RSA secret-key packet."""

    def numbers(*values: int) -> bytes:
        return b"".join(
            n.bit_length().to_bytes(2, "big") + n.to_bytes((n.bit_length() + 7) // 8, "big") for n in values
        )

    p, q = _odd(1024, rng), _odd(1024, rng)
    secret = numbers(_odd(2046, rng), p, q, _odd(1022, rng))
    packet = b"\4" + _odd(30, rng).to_bytes(4, "big") + b"\1" + numbers(p * q, 65537) + b"\0" + secret
    packet += (sum(secret) % 0x10000).to_bytes(2, "big")
    return b"\x95" + len(packet).to_bytes(2, "big") + packet


_KINDS: dict[str, tuple[str, Callable[[Random], bytes]]] = {
    "rsa": ("RSA PRIVATE KEY", _rsa),
    "pkcs8": ("PRIVATE KEY", _pkcs8),
    "ec": ("EC PRIVATE KEY", _ec),
    "ed25519": ("PRIVATE KEY", _ed25519),
    "openssh": ("OPENSSH PRIVATE KEY", _openssh),
    "pgp": ("PGP PRIVATE KEY BLOCK", _pgp),
}
