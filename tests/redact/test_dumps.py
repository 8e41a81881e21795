import json
import re

import pytest

from shield.redact.redactor import Redactor
from tests.redact.support import MARKER, dumped, made_up

STYLES = ["xxd", "hexdump", "od"]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("value", [made_up(40), "QW$'\"\\ ZY<&", "QWERT", "ZЖЩ密W"])
def test_digits_and_text_column_at_every_offset(style, value):
    redactor = Redactor({"S": value}, detect=False)
    for lead in range(17):
        redacted = redactor.text(dumped(b"~" * lead + value.encode() + b"~" * 20, style))
        rest = re.sub(r"(?m)^\w+:?", "", redacted).replace(MARKER, "")
        assert rest.count("7e") == lead + 20 and rest.count("~") == (0 if style == "od" else lead + 20)
        assert not rest.replace("7e", "").strip(" ~|\n"), redacted
        assert redactor.text(redacted) == redacted


@pytest.mark.parametrize("style", STYLES)
def test_a_detected_token_in_a_dump_in_a_transcript(style, token):
    dump = dumped(f'{{"a": "~~~\\\\", "b": "{token}"}}\n'.encode(), style)
    redactor = Redactor()
    assert json.loads(redactor.text(json.dumps(dump))) == redactor.text(dump)
    assert not any(token[start : start + 4] in redactor.text(dump) for start in range(len(token) - 3))
    assert token[-2:].encode().hex() not in redactor.text(dump).replace(" ", "")


def test_a_dump_without_a_secret_is_unchanged(redactor):
    dump = dumped(bytes(range(256)) + b"ordinary text\n" * 9)
    assert redactor.text(dump) == dump
