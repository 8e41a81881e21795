"""Reading objects, and the files that LFS pointers stand for."""

from __future__ import annotations

import os
import stat

from shield.errors import GitError
from shield.files import widen_pipe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence

    from shield.git.process import Process
    from shield.git.repository import Repository

    # A file's bytes or, if they are too many to hold, a way to stream them.
    Content = bytes | Callable[[], Iterable[bytes]]

MAX_HELD = 12 << 20
CHUNK = 1 << 20

_LFS_MARKS = (b"version https://git-lfs.github.com/spec/", b"version https://hawser.github.com/spec/")
_MAX_POINTER = 1024
_MANY_OBJECTS = 32
_BINARY: int = getattr(os, "O_BINARY", 0)
_lfs_stores: dict[str, str] = {}


def read_objects(repo: Repository, names: Sequence[str]) -> Iterator[Content | None]:
    """Each object's content, or None if the repository lacks it. git starts at once, to work meanwhile."""
    return _read_batches(repo, names, _start_batch(repo, names)) if names else iter(())


def _start_batch(repo: Repository, names: Sequence[str]) -> Process:
    git = repo.start("cat-file", "--batch", "--buffer", stdin=os.fsencode("\n".join(names) + "\n"))
    if len(names) > _MANY_OBJECTS:
        widen_pipe(git.output.fileno(), CHUNK)
    return git


def _read_batches(repo: Repository, names: Sequence[str], git: Process) -> Iterator[Content | None]:
    done = 0
    while True:
        with git:
            while done < len(names):
                header = git.output.readline().split()
                size = int(header[2]) if len(header) == 3 and header[2].isdigit() else None
                if size is not None and size > MAX_HELD:
                    done += 1
                    yield _streamed(repo, header[0].decode())
                    break  # start again after it, rather than wait for all of it
                content = None if size is None else git.output.read(size)
                if not header or (size is not None and git.output.read(1) != b"\n"):
                    _explain_end(git)
                    done += 1
                    yield None
                    break
                done += 1
                if done == len(names):
                    git.finish()
                yield content
        if done == len(names):
            return
        git = _start_batch(repo, names[done:])


def _explain_end(git: Process) -> None:
    """Raise, unless git stopped only because a partial clone lacks the object."""
    try:
        git.finish()
    except GitError as error:
        if "promisor remote" in str(error):
            return
        raise
    raise GitError("git cat-file ended early")


def _streamed(repo: Repository, object_id: str) -> Content:
    def stream() -> Iterator[bytes]:
        with repo.start("cat-file", "-p", object_id) as git:
            yield from iter(lambda: git.output.read(CHUNK), b"")
            git.finish()

    return stream


def read_small(repo: Repository, names: Sequence[str]) -> Iterator[bytes | None]:
    """Like `read_objects`, for settings files, which are never too large to hold."""
    return map(held, names, read_objects(repo, names))


def held(name: str, content: Content | None) -> bytes | None:
    if callable(content):
        raise GitError(f"{name} is larger than {MAX_HELD >> 20} MiB")
    return content


def file_content(path: str) -> Content:
    def stream() -> Iterator[bytes]:
        with open(path, "rb") as file:
            yield from iter(lambda: file.read(CHUNK), b"")

    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_HELD:
        return stream
    descriptor = os.open(path, os.O_RDONLY | _BINARY)  # `open` would take as long again
    try:
        content = os.read(descriptor, status.st_size + 1)
    finally:
        os.close(descriptor)
    return content if len(content) == status.st_size else stream


def chunks_of(content: Content) -> Iterable[bytes]:
    if callable(content):
        return content()
    return (content[start : start + CHUNK] for start in range(0, len(content), CHUNK))


def is_pointer(content: bytes) -> bool:
    return len(content) <= _MAX_POINTER and content.startswith(_LFS_MARKS)


def lfs_object_path(repo: Repository, content: Content) -> str | None:
    """Where the file that an LFS pointer stands for would lie. None if the content is no pointer."""
    if callable(content) or not is_pointer(content):
        return None
    digest = content.partition(b"\noid sha256:")[2][:64]
    if len(digest) < 64 or not digest.isalnum():
        return None
    if repo.common_dir not in _lfs_stores:
        _lfs_stores[repo.common_dir] = os.path.join(repo.common_dir, repo.config("lfs.storage") or "lfs")
    name = digest.decode()
    return os.path.join(_lfs_stores[repo.common_dir], "objects", name[:2], name[2:4], name)
