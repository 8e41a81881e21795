import base64
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shield.detect.examples import expand, sample
from shield.redact.redactor import WINDOW, Redactor
from tests.redact.support import ESCAPERS, MARKER, b64, dumped, made_up, split, streamed

SECRET = made_up(24)
AWKWARD = "$" + made_up(5, 1) + "'\"& é\\" + made_up(3, 2) + "&"
LINES = "\n".join(made_up(12, seed) for seed in range(3, 6))
VALUES = {"S": SECRET, "A": AWKWARD, "L": LINES}
TOKEN = sample("github-pat", random.Random(1))
KEY = expand("{{pem:ec}}", random.Random(1))

SECRETS = {
    "plain": SECRET,
    "awkward": AWKWARD,
    "nested": ESCAPERS["percent"](ESCAPERS["json"](ESCAPERS["html"](AWKWARD))),
    "lines": LINES,
    "indented": LINES.replace("\n", "\r\n    "),
    "escaped lines": json.dumps(LINES),
    "base64": b64(f"x{SECRET}\n"),
    "wrapped": base64.encodebytes(b"\xfe" * 50 + SECRET.encode()).decode(),
    "hex": SECRET.encode().hex(),
    "continued": f"{SECRET[:20]}\\\n    {SECRET[20:]}",
    "dump": "\n" + dumped(f"a line of text {SECRET}\n".encode()),
    "dumped token": "\n" + dumped(f"key is {TOKEN}\n".encode(), "hexdump"),
    "token": TOKEN,
    "coloured token": f"\x1b[1m{TOKEN}\x1b[0m",
    "token after a cursor move": f"is\x1b[1C{TOKEN}\x1b[1Cnow",
    "encoded token": b64(TOKEN),
    "wrapped token": base64.encodebytes(f"{'text ' * 9}{TOKEN} and more".encode()).decode(),
    "password": f'db_password = "{made_up(12, 7)}#%!{made_up(6, 8)}"',
    "url": f"postgres://svc:{made_up(18, 9)}@db.internal/app",
    "key": KEY,
    "logged key": "".join(f"12:00 INFO {line}\n" for line in KEY.splitlines()),
    "escaped key": json.dumps(KEY),
}


@pytest.mark.parametrize("kind", SECRETS)
def test_a_pause_at_any_offset_changes_nothing(kind):
    redactor = Redactor(VALUES)
    data = f"before {SECRETS[kind]} after".encode()
    whole = redactor.data(data)
    assert b"[REDACTED:" in whole
    for offset in range(len(data)):
        assert streamed(redactor, [data[:offset], data[offset:]]) == whole, data[:offset]
    assert streamed(redactor, split(data, range(len(data)))) == whole


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from([*SECRETS.values(), "Done.", "45%", SECRET[:9], MARKER, "é"]), max_size=5),
    st.sampled_from([" ", "\n", "\r\n", "\r"]),
    st.lists(st.integers(0, 2000), max_size=12),
    st.booleans(),
)
def test_any_chunking_gives_the_same_output(pieces, separator, cuts, pauses):
    redactor = Redactor(VALUES)
    data = separator.join(pieces).encode()
    output = streamed(redactor, split(data, cuts), pauses)
    assert output == redactor.data(data)
    assert not any(value.encode() in output for value in (*VALUES.values(), TOKEN))


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be"])
def test_wide_text_split_anywhere(codec):
    redactor = Redactor(VALUES)
    data = f"before {SECRET} and {TOKEN}\n{LINES} after".encode(codec)
    for offset in range(len(data)):
        assert streamed(redactor, [data[:offset], data[offset:]]) == redactor.data(data), offset


@pytest.mark.parametrize(
    "shown",
    [
        *(
            "Password: ",
            "Password:",
            "Continue? [y/N] ",
            "Enter your API token: ",
            "user@host:~/src$ ",
            ">>> ",
        ),
        *(
            "Working...",
            "Loading",
            "progress 42%",
            "\r 45%|####5     | 45/100 [00:01<00:02, 9.8it/s]",
            "....F..",
        ),
        *(
            "3/10\r",
            "[=====>    ]",
            "\x1b[32mok\x1b[0m",
            "Refreshing token cache",
            "Password: ****",
            "1.5MB/s",
        ),
        *("a whole line\n", "grep found -----BEGIN PRIVATE KEY----- in a file\n", "⠋ installing"),
        *(
            "1.2 MiB | 3.4 MiB/s",
            "/usr/lib/python3/dist/packages/some/very/long/path/that/is/over/sixty/long\n",
        ),
        made_up(40, 1, "0123456789abcdef") + "\n",
    ],
)
def test_prompts_and_progress_appear_at_once(redactor, shown):
    stream = redactor.stream()
    assert stream.feed(shown.encode()) + stream.flush() == shown.encode()


def test_held_text_is_given_out_on_close(redactor, secret):
    stream = redactor.stream()
    assert stream.feed(f"see {secret[:10]}".encode()) + stream.flush() == b"see "
    assert stream.close() == secret[:10].encode()


@pytest.mark.parametrize("filler", [b"word ", b"x"])
def test_an_endless_line_is_given_out_as_it_goes(redactor, secret, filler):
    stream = redactor.stream()
    chunk = filler * (100_000 // len(filler)) + secret.encode()
    output = b"".join(stream.feed(chunk) for _ in range(40))
    assert len(output) > 40 * len(chunk) - 2 * WINDOW
    assert output + stream.close() == chunk.replace(secret.encode(), MARKER.encode()) * 40


def test_an_endless_secret_is_one_marker():
    unit = made_up(200).encode()
    stream = Redactor({"S": unit * 2}).stream()
    output = b"".join(stream.feed(unit * 1000) for _ in range(12))
    assert output + stream.feed(b" end") + stream.close() == f"{MARKER} end".encode()
