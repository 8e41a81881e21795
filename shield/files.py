"""Reading and writing Shield's own small files, and sizing its pipes."""

import os
import sys


def read_if_present(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


def decode_text(data: bytes) -> str:
    """A settings file's text, in whichever Unicode form an editor saved it."""
    import json

    return data.decode(json.detect_encoding(data), "replace")


def write_atomically(path: str, data: bytes, mode: int | None = None) -> None:
    """Replace a file, or the file that a link names, whole or not at all. It keeps its mode by default."""
    path = os.path.realpath(path)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    if mode is None and os.path.exists(path):
        mode = os.stat(path).st_mode & 0o7777
    draft = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        with open(draft, "xb") as file:
            if mode is not None:
                os.chmod(draft, mode)
            file.write(data)
        os.replace(draft, path)
    except BaseException:
        if os.path.exists(draft):
            os.unlink(draft)
        raise


def widen_pipe(descriptor: int, size: int) -> None:
    """Let a pipe's writer run this far ahead of its reader, where the system allows it."""
    if sys.platform == "linux":
        import fcntl

        try:
            fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, size)
        except OSError:
            pass  # not a pipe, or over the user's quota
