"""Walk an archive, and the archives in it, within the limits."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from shield.detect.archives.compression import DECOMPRESSORS, expand_file
from shield.detect.archives.ledger import MAX_DEPTH, Ledger, LimitError
from shield.detect.archives.reader import Member, Reader, drain
from shield.detect.unpack import Part, archive_format, as_text, peek
from shield.model import BLOCK

_COMPRESSED_SUFFIXES = ("gz", "gzip", "bz2", "xz")


def walk(path: str, chunks: Iterable[bytes]) -> Iterator[Part]:
    """Yield the archive's readable parts, each followed by the problems met while it was read."""
    ledger = Ledger()
    refusals: list[LimitError] = []

    def until_refused(content: Iterable[bytes]) -> Iterator[bytes]:
        try:
            yield from content
        except LimitError as refusal:
            refusals.append(refusal)

    try:
        for name, content in _files(path, ledger.credit(chunks), ledger, depth=0):
            readable = until_refused(content)
            yield Part(name, readable)
            drain(readable)
            if refusals:
                break
            yield from ledger.take_problems()
    except LimitError as refusal:
        refusals.append(refusal)
    yield from ledger.take_problems()
    if refusals:
        yield Part(path, problem=str(refusals[0]), level=BLOCK)


def _files(
    path: str, chunks: Iterable[bytes], ledger: Ledger, depth: int
) -> Iterator[tuple[str, Iterable[bytes]]]:
    """Yield the text of each innermost file. `chunks` has been read to its end afterwards."""
    head, chunks = peek(chunks)
    kind = archive_format(head)
    if kind is None:
        if head:
            yield path, as_text(head, chunks)
    elif depth >= MAX_DEPTH:
        ledger.report(path, f"archives are nested past the limit of {MAX_DEPTH} levels", BLOCK)
        yield path, as_text(head, chunks)
    elif kind in ("zip", "tar", *DECOMPRESSORS):
        for name, content in _members(path, kind, Reader(chunks), ledger):
            if name is None:
                yield path, as_text(b"", iter(content))
            else:
                yield from _files(name, content, ledger, depth + 1)
    else:
        ledger.report(path, f"{kind} archives are not supported")
        yield path, as_text(head, chunks)


def _members(path: str, kind: str, reader: Reader, ledger: Ledger) -> Iterator[Member]:
    if kind == "zip":
        from shield.detect.archives.zip import zip_members

        yield from zip_members(path, reader, ledger)
    elif kind == "tar":
        from shield.detect.archives.tar import tar_members

        yield from tar_members(path, reader, ledger)
    else:
        head, content = peek(expand_file(path, kind, reader, ledger))
        yield (path if archive_format(head) == "tar" else _expanded_path(path)), content
        if reader.peek(1):
            yield None, reader.rest()


def _expanded_path(path: str) -> str:
    """`logs/app.log.gz` holds `logs/app.log.gz!app.log`."""
    name = path.rpartition("!")[2].rpartition("/")[2]
    stem, _, suffix = name.rpartition(".")
    return f"{path}!{stem if stem and suffix.lower() in _COMPRESSED_SUFFIXES else name}"
