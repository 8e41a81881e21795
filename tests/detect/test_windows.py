import random
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shield.detect import windows
from shield.guard.scanner import Scanner
from shield.policy.schema import Policy


@given(st.randoms(use_true_random=True))
def test_changed_spans_cover_every_new_line(rng):
    old = [b"%d %s\n" % (rng.randrange(50), b"x" * rng.randrange(80)) for _ in range(rng.randrange(600))]
    new = [*old]
    for number in range(rng.randrange(6)):
        at = rng.randrange(len(new) + 1)
        new[at : at + rng.choice([0, 1, 200])] = [b"new %d\n" % number] * rng.choice([0, 1, 30])
    text = b"".join(new)[: rng.choice([None, None, -3])]
    spans = windows.changed_spans(b"".join(old), text)
    assert spans == sorted(spans) and all(a[1] <= b[0] for a, b in pairwise(spans))
    covered = {line for start, end in spans for line in text[start:end].splitlines()}
    assert set(text.splitlines()) - set(b"".join(old).splitlines()) <= covered


def test_small_change_to_a_large_file_gives_a_small_span():
    old = b"".join(b"line %d\n" % number for number in range(100_000))
    [(start, end)] = windows.changed_spans(old, old.replace(b"line 5000\n", b"changed\n"))
    assert end - start < 1000
    assert windows.changed_spans(old, old) == []


@pytest.mark.parametrize("filler", [b"some words\n", b"some words "])
@pytest.mark.parametrize("streamed", [False, True])
def test_secrets_across_cuts_are_found_once(make_token, filler, streamed, monkeypatch):
    monkeypatch.setattr(windows, "PIECE", 1000)
    monkeypatch.setattr(windows, "REACH", 200)
    monkeypatch.setattr(windows, "_CONTEXT", 100)
    monkeypatch.setattr(windows, "_STREAM_BUFFER", 3000)
    rng = random.Random(0)
    tokens = [make_token().encode() for _ in range(400)]
    text = b"".join(filler * rng.randrange(1, 9) + token + b" " for token in tokens)
    content = (lambda: (text[at : at + 777] for at in range(0, len(text), 777))) if streamed else text
    found = Scanner(Policy()).content("a.txt", content)
    assert [(s.value, s.line) for s in found] == [
        (t, text.count(b"\n", 0, text.index(t)) + 1) for t in tokens
    ]


@pytest.mark.parametrize(
    "form",
    [
        b"%s\n",
        b"            %s\r\n",
        b'    "%s\\n" +\n',
        b'echo "%s" >> /home/deploy/.ssh/deploy_key_file\n',
        b'        privateKeyPemBuilder.append("%s\\n");\n',
        b"2030-01-04T12:00:00.000Z [INFO] " + b"worker.pool " * 8 + b"%s\n",
    ],
)
def test_any_added_line_of_a_long_key_counts(make_token, form):
    lines = [form % line for line in make_token("private-key").encode().splitlines()]
    filler = [b"line %d\n" % number for number in range(300)]
    new = b"".join(filler + lines + filler)
    for missing in range(len(lines)):
        old = b"".join(filler + lines[:missing] + lines[missing + 1 :] + filler)
        assert [s.rule for s in Scanner(Policy()).content("a.txt", new, old)] == ["private-key"]


def test_lockfile_digests_do_not_widen_the_context():
    rng = random.Random(0)
    url = b'{ url = "https://files.example.org/%060x/package-1.0-py3-none-any.whl", '
    line = url + b'hash = "sha256:%064x", size = 1234 }\n'
    text = b"".join(line % (rng.getrandbits(240), rng.getrandbits(256)) for _ in range(1000))
    [read] = windows.in_context(text, [(50_000, 50_100)])
    assert len(read) < 1200
