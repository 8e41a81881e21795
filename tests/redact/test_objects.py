import collections
import dataclasses
import pathlib
import threading
import types

import pytest

from shield.errors import ShieldError
from shield.redact.redactor import Redactor
from tests.redact.support import MARKER, b64, made_up

Point = collections.namedtuple("Point", "x y")


@dataclasses.dataclass(frozen=True, slots=True)
class Frozen:
    text: str


@pytest.mark.parametrize(
    "build",
    [
        lambda text: {"a": [1, None, (text, {"b": {text}})], 2: frozenset({text})},
        lambda text: [text.encode(), bytearray(text.encode())],
        lambda text: Point(1, [text]),
        lambda text: collections.OrderedDict(a=text),
        lambda text: collections.defaultdict(list, a=text),
        lambda text: collections.deque([text], maxlen=3),
        lambda text: types.SimpleNamespace(a=Frozen(text)),
        lambda text: types.MappingProxyType({"a": text}),
        lambda text: pathlib.PurePosixPath("/srv", text),
    ],
)
def test_types_are_kept_and_the_original_is_not_changed(redactor, secret, build):
    original = build(secret)
    redacted = redactor.value(original)
    assert redacted == build(MARKER) and type(redacted) is type(original)
    assert original == build(secret)


def test_a_number_that_is_a_secret():
    assert Redactor({"S": "482931"}).value([482931, 14829315, 10**5000]) == [MARKER, 14829315, 10**5000]


def test_an_exception(redactor, secret):
    assert redactor.value(KeyError(secret)).args == (MARKER,)


def test_what_is_clean_is_shared(redactor, secret):
    clean = {"lock": threading.Lock(), "items": [Frozen("text"), object(), print]}
    assert redactor.value(clean) is clean
    assert redactor.value([clean, secret])[0] is clean


def test_a_cycle_leads_to_the_copy(redactor, secret):
    node = types.SimpleNamespace(text=secret, items=[])
    node.items += [node, node.items]
    redacted = redactor.value(node)
    assert redacted.text == MARKER and redacted.items[0] is redacted and redacted.items[1] is redacted.items


def test_a_key_is_evidence():
    value = made_up(12) + "#%!" + made_up(6, 1)
    redacted = Redactor().value({"db_password": value, "note": value})
    assert redacted["db_password"].startswith("[REDACTED:") and redacted["note"] == value


def test_keys_stay_unless_they_are_secrets_and_none_is_lost(secret):
    redactor = Redactor([secret, made_up(20, 1), "role"])
    redacted = redactor.value({secret: 1, made_up(20, 1): 2, "role": "role"})
    assert redacted == {"[REDACTED:secret]": 1, "[REDACTED:secret]#2": 2, "role": "[REDACTED:secret]"}


def test_ids_signatures_and_images_stay(token):
    kept = {
        "tool_call_id": "call_4711abcd",
        "signature": b64(f"signed {token}"),
        "url": "data:image/png;base64," + b64(b"\x89PNG\r\n\x1a\n4711" + token.encode()),
    }
    assert Redactor(["4711"]).value(kept) is kept


def test_a_secret_in_an_id_field_is_still_masked(redactor, secret, token):
    redacted = redactor.value({"id": token, "request_id": f"req-{secret}"})
    assert redacted == {"id": "[REDACTED:github-pat]", "request_id": f"req-{MARKER}"}


def test_depth(redactor, secret):
    def nested(depth, value):
        for _ in range(depth):
            value = [value]
        return value

    assert redactor.value(nested(400, secret)) == nested(400, MARKER)
    with pytest.raises(ShieldError, match="nested too deeply"):
        redactor.value(nested(5000, secret))


def test_a_token_in_an_id_and_in_a_dicts_view(token):
    given = {"request_id": f"user:{token}", "values": {"a": token}.values()}
    masked = "[REDACTED:github-pat]"
    assert Redactor().value(given) == {"request_id": f"user:{masked}", "values": [masked]}
