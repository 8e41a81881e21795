import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shield.detect.examples import expand
from shield.redact.redactor import Redactor
from tests.redact.support import MARKER, b64, made_up


def transcript(text, token):
    image = b64(b"\x89PNG\r\n\x1a\n" + random.Random(1).randbytes(300) + token.encode())
    records = [
        {"type": "thinking", "thinking": text, "signature": b64(random.Random(2).randbytes(200))},
        {"type": "reasoning", "encrypted_content": b64(f"opaque {token}")},
        {"type": "tool_use", "id": f"toolu_{made_up(24, 5)}", "input": {"command": f"echo {text}"}},
        {"call_id": f"call_{made_up(24, 6)}", "output": json.dumps({"stdout": f"é\n{text}\n"})},
        {"image_url": f"data:image/png;base64,{image}", "source": {"type": "base64", "data": image}},
    ]
    return "".join(json.dumps(record) + "\r\n" for record in records) + '{ "n" : 1.50e3 ,"s":"\\u00e9\\/" }'


def test_only_the_secret_changes_in_a_transcript(rewrite, tmp_path, secret, token):
    path = tmp_path / "session.jsonl"
    path.write_bytes(transcript(secret, token).encode())
    assert rewrite(path).masked == {"S": 3}
    assert path.read_bytes() == transcript(MARKER, token).encode()


def test_a_token_in_an_escaped_tool_result_blocks_until_it_is_scrubbed(rewrite, repo, token):
    line = json.dumps({"result": json.dumps({"stdout": f"ok\n{token}\n"})})
    repo.stage({"session.jsonl": line + "\n"})
    assert repo.shield("scan").returncode == 1
    rewrite(repo.path / "session.jsonl")
    repo.git("add", "session.jsonl")
    assert repo.shield("scan").returncode == 0


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_json_document_keeps_its_layout_and_encoding(rewrite, tmp_path, codec):
    def document(word, pin):
        return json.dumps(
            {"role": [word], "pin": pin, "time": 1748293155, "é": "密"}, indent=1, ensure_ascii=False
        )

    path = tmp_path / "state.json"
    path.write_bytes(document("role", 482931).encode(codec))
    rewrite(path, using=Redactor({"S": "role", "PIN": "482931"}))
    assert path.read_bytes() == document(MARKER, "[REDACTED:PIN]").encode(codec)


@pytest.mark.parametrize("indent", [None, 1])
def test_a_key_spread_over_a_list_of_lines(rewrite, tmp_path, indent):
    lines = expand("{{pem:ec}}", random.Random(1)).splitlines(keepends=True)
    path = tmp_path / "notebook.ipynb"
    path.write_text(json.dumps({"text": lines, "after": 1}, indent=indent))
    rewrite(path)
    loaded = json.loads(path.read_text())
    assert len(loaded["text"]) == len(lines) and all("[REDACTED:" in line for line in loaded["text"])


def test_a_cut_off_line_and_deep_nesting(rewrite, tmp_path, secret):
    def content(text):
        return f'{"[" * 50_000}"{text}"{"]" * 50_000}\nplain {text}\n{{"cut": "{text}'

    path = tmp_path / "session.jsonl"
    path.write_text(content(secret))
    rewrite(path)
    assert path.read_text() == content(MARKER)


@given(
    st.text('ab"\\n:,{}[] é', min_size=4, max_size=8), st.lists(st.text('ab"\\\n:,é', max_size=8), max_size=4)
)
def test_json_stays_json_whatever_the_secret(rewrite, tmp_path, value, others):
    path = tmp_path / "data.json"
    path.write_text(json.dumps({"a": [*others, value + "".join(others)], "b": 1}))
    value = value.strip().ljust(4, "a")
    rewrite(path, using=Redactor({"S": value}, detect=False))
    loaded = json.loads(path.read_text())
    assert len(loaded["a"]) == len(others) + 1 and loaded["b"] == 1
    assert not any(value in text for text in loaded["a"])
