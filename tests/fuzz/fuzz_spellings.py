"""Spellings, streams and `.env` files: a configured value never survives, however the input is cut."""

import contextlib

from shield.errors import ShieldError
from shield.redact.env_file import assignments
from shield.redact.marker import OPENING
from shield.redact.redactor import Redactor

SEEDS = [b"\4\3a$b&c d\\a$$b&amp;c%20d\\\\ \\u0061 YSRiJmMgZFw= &#97;\0a\0b\0\x1b[0m"]
SEEDS.append(
    b"\0\xffab c00000000: 7878 7878 7878 7878 7878 7878 7878 6162  xxxxxxxxxxxxxxab\n00000010: 2063   c\n"
)
SEEDS.append(b"\0\0abcd\nA='a'\\''b' # c\nexport B=`x` #y\nC=\"${A}\\$\";\n")


def check(data: bytes) -> None:
    if len(data) < 8:
        return
    size, cut = 4 + data[0] % 12, data[1]
    value, rest = data[2 : 2 + size].strip(), data[2 + size :]
    if len(value) < 4:
        return
    with contextlib.suppress(ShieldError):
        assignments("fuzzed", rest)
    redactor = Redactor({"S": value}, environ={}, detect=False)
    text = rest[:cut] + value + rest[cut:]
    stream = redactor.stream()
    streamed = stream.feed(text[: cut + 2]) + stream.flush() + stream.feed(text[cut + 2 :]) + stream.close()
    for output in (redactor.data(text), streamed):
        if OPENING not in text:
            assert not any(value in piece for piece in output.split(b"[REDACTED:S]"))
