"""The JSON and MessagePack rewriters: what loaded before still loads, and nothing else raises."""

import json
from collections import Counter
from functools import cache

import ormsgpack

from shield.redact.redactor import Redactor
from shield.redact.stores.outcome import UnsafeError
from shield.redact.stores.values import ValueEditor

SEEDS = [b'{"id": "abcd", "n": [1234, "\\u00e9abcd"]}', b"\x82\xa1k\xa4abcd\x01\xc7\x05\x01\xa4abcd"]
_VALUES = ("abcd", 'n"\\u', "1234", '":["')


@cache
def _redactor() -> Redactor:
    return Redactor(_VALUES, environ={}, detect=False)


def _loads(load, data: bytes) -> bool:
    try:
        load(data)
    except (ValueError, RecursionError):
        return False
    return True


def check(data: bytes) -> None:
    text = data.decode("latin-1")
    mixed = [text + value + text for value in _VALUES]
    for stored in (data, json.dumps({text: mixed}).encode(), ormsgpack.packb({"k": mixed, "b": data})):
        try:
            redacted = ValueEditor(_redactor(), Counter()).blob("", stored)
        except UnsafeError:
            continue
        if stored.startswith((b"{", b"[")) and _loads(lambda raw: json.loads(raw.decode()), stored):
            json.loads(redacted)
        if stored[:1] >= b"\x80" and _loads(ormsgpack.unpackb, stored):
            ormsgpack.unpackb(redacted)
