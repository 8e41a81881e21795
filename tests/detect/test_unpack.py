import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shield.detect.unpack import is_plain, unpack

WIDE = ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


def read(data, size=4096):
    parts = unpack("file", (data[start : start + size] for start in range(0, len(data), size)))
    [(path, text)] = [(part.path, b"".join(part.chunks)) for part in parts]
    assert path == "file"
    return text


def line_of(text, token):
    assert text.count(token.encode()) == 1
    return text.count(b"\n", 0, text.index(token.encode())) + 1


def test_plain_text_keeps_its_chunks():
    chunks = [b"caf\xe9\r\n", b"BZh9 PK"]
    assert is_plain(b"".join(chunks))
    assert [list(part.chunks) for part in unpack("a.txt", chunks)] == [chunks]


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", WIDE)
@pytest.mark.parametrize(
    "words", ["settings", "пароль для базы", "上のこれはとてもながいにほんごのぶんです上"]
)
def test_wide_text_reads_as_utf8(encoding, mark, words, token):
    text = f"# {words}\r\n\r\nkey = {token}\r\nlast"
    data = (mark + text).encode(encoding)
    assert not is_plain(data)
    assert read(data, size=7) == text.encode()


@pytest.mark.parametrize("encoding", WIDE)
def test_a_bare_wide_token(encoding, token):
    assert token.encode() in read(token.encode(encoding))


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", WIDE)
@pytest.mark.parametrize("prefix", ["a=", "ab="])
def test_mixed_encodings_lose_nothing(encoding, mark, prefix, token):
    wide, narrow = (mark + "first line\nsecond line\n").encode(encoding), f"{prefix}{token}\n"
    assert line_of(read(wide + narrow.encode() + "the end\n".encode(encoding)), token) == 3
    assert (
        line_of(read(wide + f"{prefix}a line from another shell\n".encode() + narrow.encode(encoding)), token)
        == 4
    )
    assert line_of(read(b"plain line\n" * 9000 + (mark + narrow).encode(encoding)), token) == 9001


@pytest.mark.parametrize("form", ["\0{}", "{}\0", "a\0{}\n", "{}\0w\0i\0d\0e\0 \0t\0e\0x\0t\0"])
def test_a_token_beside_nul_stays_whole(form, token):
    assert token.encode() in read(form.format(token).encode()).replace(b"\0", b" ").split()


@settings(max_examples=150)
@given(st.binary(max_size=60), st.binary(max_size=60), st.sampled_from(["ascii", *WIDE]))
def test_a_string_in_a_binary_survives(before, after, encoding):
    word = "a-string-of-some-length"
    parts = unpack("file", [before + f" {word} ".encode(encoding) + after])
    assert any(word.encode() in b"".join(part.chunks) for part in parts)


@pytest.mark.parametrize("encoding", WIDE[:2])
def test_a_huge_wide_line(encoding):
    text = "0123456789" * 150_000
    assert read(("\ufeff" + text).encode(encoding), size=99_999) == text.encode()


def test_plain_files_and_binaries_import_nothing_heavy(tmp_path):
    image = tmp_path / "image"
    image.write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + random.Random(1).randbytes(9000))
    script = """
import sys
from shield.detect.unpack import unpack
for path in sys.argv[1:]:
    for part in unpack(path, [open(path, "rb").read()]):
        list(part.chunks)
print(*{"charset_normalizer", "tarfile", "shield.detect.archives"} & set(sys.modules))
"""
    command = [sys.executable, "-c", script, __file__, image, sys.executable]
    assert subprocess.run(command, capture_output=True, check=True).stdout.strip() == b""
