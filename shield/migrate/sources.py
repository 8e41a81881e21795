"""Finding and reading the files of other scanners."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from shield.errors import ShieldError
from shield.files import decode_text

USUAL_NAMES = (".gitleaks.toml", ".gitleaksignore", ".secrets.baseline")
CONFIG, IGNORE_FILE, BASELINE = "config", "ignore file", "baseline"
MAX_SOURCE_MB = 64

_TOML_LINE = re.compile(r"""^[ \t]*(?:\[+[\w. ]+\]+[ \t]*(?:#|$)|[\w.]+[ \t]*=)""", re.MULTILINE)


class Source(NamedTuple):
    """`name` is the path from the repository's root, for a file that lies in it."""

    name: str
    text: str

    @property
    def kind(self) -> str:
        """Teams name these files as they like, so content decides where the name does not."""
        name = self.name.lower()
        if name.endswith("ignore"):
            return IGNORE_FILE
        if name.endswith((".baseline", ".json")) or self.text.lstrip().startswith("{"):
            return BASELINE
        return CONFIG if name.endswith(".toml") or _TOML_LINE.search(self.text) else IGNORE_FILE


def find_sources(root: str, paths: Sequence[str]) -> list[Source]:
    usual = [os.path.join(root, name) for name in USUAL_NAMES]
    chosen = list(paths) or list(filter(os.path.lexists, usual))
    if not chosen:
        raise ShieldError(f"this repository has none of {', '.join(USUAL_NAMES)}; name the files to import")
    return list(dict.fromkeys(read_source(path, root) for path in chosen))


def read_source(path: str, root: str) -> Source:
    name = path
    if lies_within(root, path):
        name = os.path.relpath(os.path.realpath(path), os.path.realpath(root)).replace(os.sep, "/")
    try:
        with open(path, "rb") as file:
            data = file.read((MAX_SOURCE_MB << 20) + 1)
    except OSError as error:
        raise ShieldError(f"{name}: {error.strerror}") from None
    if len(data) > MAX_SOURCE_MB << 20:
        raise ShieldError(f"{name}: a file to import may hold at most {MAX_SOURCE_MB} MiB")
    return Source(name, re.sub(r"\r+\n?", "\n", decode_text(data)))


def lies_within(root: str, path: str) -> bool:
    return "\0" not in path and os.path.realpath(path).startswith(os.path.join(os.path.realpath(root), ""))
