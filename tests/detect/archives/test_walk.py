import bz2
import gzip
import io
import lzma
import random
import tarfile
import tracemalloc
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shield.detect.archives import ledger
from shield.detect.unpack import unpack
from shield.model import BLOCK, WARN

FILES = {"a/résumé.txt": b"first\n" * 500, "empty": b"", "d/" * 80 + "long.cfg": b"second\n"}
METHODS = [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]


class Pipe(io.BytesIO):
    """Makes zipfile write sizes after each member, as Java and streaming writers do."""

    def seek(self, *_):
        raise OSError


def zipped(files, method=zipfile.ZIP_DEFLATED, sink=io.BytesIO, zip64=False, comment=b""):
    output = sink()
    with zipfile.ZipFile(output, "w", method) as archive:
        archive.comment = comment
        for name, data in files.items():
            with archive.open(name, "w", force_zip64=zip64) as member:
                member.write(data)
    return output.getvalue()


def tarred(files, form=tarfile.PAX_FORMAT):
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode="w", format=form) as archive:
        for name, data in files.items():
            header = tarfile.TarInfo(name)
            header.size = len(data)
            archive.addfile(header, io.BytesIO(data))
    return output.getvalue()


def read(data, path="x", size=1000):
    texts, problems = {}, {}
    for part in unpack(path, (data[start : start + size] for start in range(0, len(data), size))):
        if part.problem:
            problems[part.path] = (part.level, part.problem)
        else:
            texts[part.path] = texts.get(part.path, b"") + b"".join(part.chunks)
    return texts, problems


def assert_holds(data, files):
    texts, problems = read(data)
    texts.pop("x", None)
    assert problems == {}
    assert texts == {f"x!{name}": content for name, content in files.items() if content}


@pytest.mark.parametrize("zip64", [False, True])
@pytest.mark.parametrize("sink", [io.BytesIO, Pipe])
@pytest.mark.parametrize("method", METHODS)
def test_zip(method, sink, zip64):
    assert_holds(zipped(FILES, method, sink, zip64), FILES)


def test_zip_descriptors_need_no_signature():
    assert_holds(zipped(FILES, sink=Pipe).replace(b"PK\x07\x08", b""), FILES)


def test_zip_behind_a_launch_script():
    assert_holds(b"#!/bin/sh\nexec java -jar $0\n" + zipped(FILES), FILES)


@pytest.mark.parametrize("compress", [bytes, gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("form", [tarfile.PAX_FORMAT, tarfile.GNU_FORMAT, tarfile.USTAR_FORMAT])
def test_tar(form, compress):
    assert_holds(compress(tarred(FILES, form)), FILES)


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_concatenated_streams_are_one_file(compress):
    data = compress(b"one\n") + compress(b"two\n") + bytes(8)
    assert read(data, "logs/app.log.GZ") == ({"logs/app.log.GZ!app.log": b"one\ntwo\n"}, {})


def test_nested_members_are_named_and_decoded():
    jar = zipped({"app.ini": "\ufeffwide text".encode("utf-16-le")}, sink=Pipe)
    war = zipped({"lib/a.jar": jar}, zipfile.ZIP_STORED, sink=Pipe)
    texts, problems = read(gzip.compress(tarred({"./app.war": war})))
    assert (texts["x!app.war!lib/a.jar!app.ini"], problems) == (b"wide text", {})


@pytest.mark.parametrize(
    "data", [zipped(FILES), tarred(FILES), gzip.compress(b"a")], ids=["zip", "tar", "gz"]
)
def test_text_appended_to_an_archive_is_read(data):
    assert b"appended" in read(data + b"appended")[0]["x"]


def test_a_zip_comment_is_read():
    assert read(zipped(FILES, comment=b"remark"))[0]["x"].endswith(b"remark")


def test_an_encrypted_member_warns_and_the_rest_is_read():
    data = bytearray(zipped(FILES))
    data[6] |= 1
    texts, problems = read(bytes(data))
    assert problems == {"x!a/résumé.txt": (WARN, "archive member is encrypted")}
    assert b"second\n" in texts.values()


def test_an_unsupported_format_is_named():
    assert read(b"7z\xbc\xaf\x27\x1c\0\4")[1] == {"x": (WARN, "7z archives are not supported")}


@pytest.mark.parametrize(
    "data",
    [
        zipped(FILES),
        zipped(FILES, zipfile.ZIP_STORED, Pipe),
        gzip.compress(tarred(FILES)),
        bz2.compress(b"a"),
    ],
    ids=["zip", "streamed zip", "tar.gz", "bz2"],
)
def test_every_truncation_is_reported(data):
    assert all(read(data[:size])[1] for size in range(10, len(data), 3))


def test_a_tar_cut_between_members_is_reported():
    assert "x" in read(tarred({"a": b"1", "b": b"2"})[:1024])[1]


def test_a_damaged_tar_header_hides_nothing():
    data = bytearray(tarred({"a": b"1", "b": b"behind the damage"}))
    data[1024 + 150] ^= 1
    texts, problems = read(bytes(data))
    assert b"behind the damage" in texts["x"]
    assert "x" in problems


def test_what_precedes_damage_is_read():
    texts, problems = read(gzip.compress(b"still readable")[:-8] + b"\1" * 8)
    assert texts["x!x"] == b"still readable"
    assert "x" in problems


@settings(max_examples=300)
@given(st.sampled_from(METHODS), st.sampled_from([io.BytesIO, Pipe]), st.integers(4), st.integers(1, 255))
def test_a_changed_byte_is_harmless_or_reported(method, sink, position, flip):
    data = bytearray(zipped({"a": b"one" * 9, "b": b"two" * 9}, method, sink))
    data[4 + position % (len(data) - 4)] ^= flip
    texts, problems = read(bytes(data))
    assert problems or {b"one" * 9, b"two" * 9} <= set(texts.values())


def test_nesting_limit():
    data = b"core"
    for _ in range(ledger.MAX_DEPTH):
        data = zipped({"z": data})
    assert read(data)[0]["x" + "!z" * ledger.MAX_DEPTH] == b"core"
    [(level, problem)] = read(zipped({"z": data}))[1].values()
    assert (level, "nested" in problem) == (BLOCK, True)


def test_member_limit(monkeypatch):
    monkeypatch.setattr(ledger, "MAX_MEMBERS", 5)
    data = zipped({"inner.zip": zipped({str(number): b"." for number in range(5)})})
    assert read(data)[1] == {"x": (BLOCK, "archive is past the limit of 5 members")}


def test_a_bomb_is_refused_even_if_nobody_reads_it(monkeypatch):
    monkeypatch.setattr(ledger, "FREE_EXPANSION_MB", 4)
    bomb = gzip.compress(gzip.compress(b"a" * 2**20) * 10_000)
    last = list(unpack("bomb.gz", [bomb]))[-1]
    assert (last.path, last.level) == ("bomb.gz", BLOCK)
    assert "expands past the limit" in last.problem


def test_memory_stays_flat():
    piece = gzip.compress(random.Random(1).randbytes(2**20), 1)
    tracemalloc.start()
    size = sum(len(chunk) for part in unpack("big.gz", [piece] * 30) for chunk in part.chunks)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert size > 29 * 2**20
    assert peak < 8 * 2**20
