"""Any bytes unpack without an error, and with the same problems however they are chunked."""

import bz2
import gzip
import lzma
import tarfile
import zipfile

from shield.detect.archives import ledger
from shield.detect.unpack import unpack
from tests.detect.archives.test_walk import FILES, METHODS, Pipe, tarred, zipped

SEEDS = [
    *(zipped(FILES, method) for method in METHODS),
    zipped({"inner": zipped(FILES)}, zipfile.ZIP_STORED, Pipe, zip64=True),
    *(tarred({"d/" * 80: b"", "a": b"1"}, form)[:3072] for form in (tarfile.PAX_FORMAT, tarfile.GNU_FORMAT)),
    *(compress(b"text") for compress in (gzip.compress, bz2.compress, lzma.compress)),
    "\ufeffwide text\nsecond line".encode("utf-16-le") + b"and then some narrow text\n",
]


def check(data):
    def problems(chunks):
        parts = []
        for part in unpack("file", chunks):
            assert part.path.startswith("file")
            assert all(isinstance(chunk, bytes) for chunk in part.chunks)
            parts += [part.path] if part.problem else []
        return parts

    usual, ledger.FREE_EXPANSION_MB = ledger.FREE_EXPANSION_MB, 4  # keeps each run short
    try:
        assert problems([data]) == problems([data[:5], data[5:]])
    finally:
        ledger.FREE_EXPANSION_MB = usual
