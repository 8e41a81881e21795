"""The checksums that token formats carry. Checks verify with them and examples sign with them."""

from __future__ import annotations

import binascii

BASE36 = b"0123456789abcdefghijklmnopqrstuvwxyz"
BASE62 = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
BECH32 = b"qpzry9x8gf2tvdw0s3jn54khce6mua7l"
_BECH32_GENERATOR = (0x3B6A57B2, 0x26508E6D, 0x1EA119FA, 0x3D4233DD, 0x2A1462B3)


def _written(number: int, digits: bytes, width: int) -> bytes:
    base = len(digits)
    return bytes(digits[number // base**place % base] for place in reversed(range(width)))


def crc32_base62(data: bytes) -> bytes:
    """GitHub and npm: over the random part, without the prefix."""
    return _written(binascii.crc32(data), BASE62, 6)


def crc32_base36(data: bytes) -> bytes:
    """GitLab's routable tokens: over all that comes before."""
    return _written(binascii.crc32(data), BASE36, 7)


def crc32_little_endian_hex(data: bytes) -> bytes:
    """Grafana: over the prefix and the random part."""
    return binascii.hexlify(binascii.crc32(data).to_bytes(4, "little"))


def crc16(data: bytes) -> bytes:
    """NATS seeds: XMODEM, over the decoded bytes."""
    return binascii.crc_hqx(data, 0).to_bytes(2, "little")


def bech32(label: bytes, data: bytes) -> bytes:
    """BIP 173, as age uses it. Both arguments are in lower case."""
    values = [
        *(byte >> 5 for byte in label),
        0,
        *(byte & 31 for byte in label),
        *map(BECH32.index, data),
        *[0] * 6,
    ]
    state = 1
    for value in values:
        overflow = state >> 25
        state = (state & 0x1FFFFFF) << 5 ^ value
        for bit, term in enumerate(_BECH32_GENERATOR):
            if overflow >> bit & 1:
                state ^= term
    return _written(state ^ 1, BECH32, 6)
