"""Random values: credentials as machines and people make them, and things that stand in for one."""

from __future__ import annotations

import base64
import string
import uuid
from random import Random

_ALPHANUMERIC = string.ascii_letters + string.digits
_HEX = "0123456789abcdef"
_SYMBOLS = "!#$%&()*+,-./:;<=>?@[]^_{|}~"
_SYMBOL_SETS = ("!@#$%^&*", "!#%+-=?@_", "!@#$%^&*()-_=+", _SYMBOLS, _SYMBOLS, _SYMBOLS, "-_", "#%!")


def _draw(rng: Random, alphabet: str, length: int) -> str:
    return "".join(rng.choices(alphabet, k=length))


def random_key(rng: Random) -> str:
    size = rng.choice((16, 16, 20, 24, 32, 32, 48, 64))
    encoded = (
        rng.randbytes(size).hex(),
        rng.randbytes(size).hex(),
        rng.randbytes(size).hex().upper(),
        base64.b64encode(rng.randbytes(size)).decode(),
        base64.urlsafe_b64encode(rng.randbytes(size)).decode().rstrip("="),
        _draw(rng, _ALPHANUMERIC, rng.randint(20, 64)),
    )
    return rng.choice(encoded)


def random_secret(rng: Random, words: list[str]) -> str:
    if rng.random() < 0.45:
        return random_key(rng)
    if rng.random() < 0.1:
        return random_password(rng, words)
    length = rng.choice((12, 14, 16, 18, 20, 24, 24, 32, 32, 36, 40, 48, 64, 100, 200))
    body = _draw(rng, _ALPHANUMERIC, length)
    prefix = rng.choice(words)[:4] + rng.choice(("_", "-", "_live_", ".", "-v1-"))
    shapes = (
        body,
        body,
        body.lower(),
        body.upper(),
        _draw(rng, string.ascii_letters, length),
        *[str(uuid.UUID(int=rng.getrandbits(128), version=4))] * 2,
        prefix + rng.choice((body, random_key(rng))),
        f"{rng.randrange(10**9)}{rng.choice(':-|')}{body}",
        f"{_draw(rng, _ALPHANUMERIC, 8)}.{body}",
        _draw(rng, string.ascii_lowercase + string.digits + "!@#$%^&*(-_=+)", 50),
        _draw(rng, _ALPHANUMERIC + "~._-", 40),
        *[_draw(rng, _ALPHANUMERIC + rng.choice(_SYMBOL_SETS), length)] * 2,
        base64.b64encode(body[:32].encode()).decode(),
    )
    return rng.choice(shapes)


def random_password(rng: Random, words: list[str]) -> str:
    length = rng.choice((10, 12, 12, 14, 16, 16, 18, 20, 24, 32))
    first, second, third = (rng.choice(words) for _ in range(3))
    symbol, number = rng.choice("!@#$%&*_"), rng.choice((rng.randrange(10, 9999), rng.randrange(1990, 2030)))
    shapes = (
        *[_draw(rng, _ALPHANUMERIC, length)] * 3,
        *[_draw(rng, _ALPHANUMERIC + rng.choice(_SYMBOL_SETS), length)] * 6,
        _draw(rng, _ALPHANUMERIC, length // 2 + 4) + _draw(rng, "!@#$%&*", 3) + _draw(rng, _ALPHANUMERIC, 5),
        _draw(rng, string.ascii_lowercase + string.digits, length),
        _draw(rng, string.ascii_lowercase, 16),
        "-".join(_draw(rng, _ALPHANUMERIC, 6) for _ in range(3)),
        base64.b64encode(_draw(rng, _ALPHANUMERIC, length).encode()).decode(),
        random_key(rng),
        f"{first.title()}{number}{symbol}",
        f"{first.title()}{symbol}{second.title()}{number}",
        f"{first.title().translate(str.maketrans('aeio', '4310'))}{symbol}{second.title()}{number % 100}",
        f"{first.title()}-{second}-{third}-{number}{symbol}",
        rng.choice("-_.").join([*rng.sample(words, 4), str(number)]),
    )
    return rng.choice(shapes)


def masked(rng: Random) -> str:
    """A value that shows only a credential's outline."""
    filler, length = rng.choice("xXyz0#"), rng.choice((8, 12, 16, 32, 40))
    shapes = (
        filler * length,
        _draw(rng, _ALPHANUMERIC, 4) + filler * length + _draw(rng, _ALPHANUMERIC, rng.choice((0, 4))),
        "-".join(filler * part for part in (8, 4, 4, 4, 12)),
        "sk-" + filler * length,
    )
    return rng.choice(shapes)


def byte_list(rng: Random) -> str:
    return ", ".join(f"0x{_draw(rng, _HEX, 2)}" for _ in range(rng.choice((16, 24, 32))))
