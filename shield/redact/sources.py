"""Gathering configured secrets: the environment, `.env` files, and values given directly."""

from __future__ import annotations

import os

from shield.errors import ShieldError
from shield.redact.names import is_secret_name, is_trivial
from shield.redact.parts import secret_parts, url_passwords

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

MIN_SIZE = 4
MAX_SIZE = 64 << 10
MAX_ENV_FILE_SIZE = 16 << 20


def encode(text: str) -> bytes:
    """UTF-8, with the bytes that Python could not decode put back."""
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        return text.encode("utf-8", "surrogatepass")


class Secrets:
    """Values to mask, each with its name. `notes` say what was asked for and cannot be masked."""

    def __init__(self) -> None:
        self.names: dict[bytes, str] = {}
        self.notes: list[str] = []
        self.files: list[str] = []

    def __repr__(self) -> str:
        return f"<{len(self.names)} secrets>"

    def add_all(
        self,
        values: Mapping[str, str | bytes] | Iterable[str | bytes],
        variables: Iterable[str],
        files: Iterable[str | os.PathLike[str]],
        environ: Mapping[str, str],
    ) -> None:
        if any(isinstance(given, str | bytes) for given in (values, variables, files)):
            raise TypeError("values, env and env_files each take a list, not one string")
        for name, value in values.items() if hasattr(values, "items") else (("secret", v) for v in values):
            self.add(name, value)
        self._add_variables(variables, environ)
        for path in files:
            self._add_env_file(os.fspath(path))
        self._add_secret_named(environ)

    def add_listed_env_file(self, path: str) -> None:
        """A file that a policy lists may be absent, as in a fresh clone, and is never a device or a pipe."""
        if os.path.isfile(path):
            self._add_env_file(path)
        else:
            self.notes.append(f"{path} is not a file, so nothing from it is masked")

    def add(self, name: str, value: str | bytes) -> None:
        """A value that the user named: masked whatever it holds."""
        if not isinstance(value, str | bytes):
            raise TypeError(f"the secret {name} must be str or bytes, not {type(value).__name__}")
        data = (encode(value) if isinstance(value, str) else value).strip()
        if len(data) > MAX_SIZE:
            raise ShieldError(f"{name} is too long to mask: the limit is {MAX_SIZE >> 10} KiB")
        if len(data) < MIN_SIZE:
            problem = f"too short (under {MIN_SIZE} characters)" if data else "empty"
            self.notes.append(f"{name} is {problem}, so it is not masked")
            return
        for part in (data, *secret_parts(data)):
            self.names.setdefault(part, name)
        if not data.isascii() and max(text := data.decode("utf-8", "replace")) <= "\xff":
            self.names.setdefault(text.encode("latin-1"), name)  # also what UTF-16 narrows to

    def _add_variables(self, patterns: Iterable[str], environ: Mapping[str, str]) -> None:
        for pattern in patterns:
            if pattern in environ:
                self.add(pattern, environ[pattern])
            elif set(pattern).isdisjoint("*?["):
                self.notes.append(f"{pattern.partition('=')[0]} is not set, so it is not masked")
            else:
                self._add_matching(pattern, environ)

    def _add_secret_named(self, environ: Mapping[str, str]) -> None:
        """What needs no configuration: secret-named variables, and the password of a URL in any."""
        for name, text in sorted(environ.items()):
            if encode(text) in self.names:
                continue
            if is_secret_name(name) and not _is_path(text):
                values = [encode(text).strip()]
            else:
                values = list(url_passwords(encode(text))) if "://" in text else []
            for value in values:
                if not is_trivial(value) and len(value) <= MAX_SIZE:
                    self.add(name, value)

    def _add_env_file(self, path: str) -> None:
        from shield.redact.env_file import assignments

        with open(path, "rb") as file:
            data = file.read(MAX_ENV_FILE_SIZE + 1)
        if len(data) > MAX_ENV_FILE_SIZE:
            raise ShieldError(f"{path}: larger than {MAX_ENV_FILE_SIZE >> 20} MiB, the limit for a .env file")
        self.files.append(path)
        found = assignments(path, data)
        if not found:
            self.notes.append(f"{path} has no NAME=value line, so nothing from it is masked")
        for name, value, other_readings in found:
            self._add_one_of_many(name, value)
            for reading in sorted(other_readings):
                if not is_trivial(encode(reading).strip(), MIN_SIZE):
                    self.add(name, reading)

    def _add_matching(self, pattern: str, environ: Mapping[str, str]) -> None:
        names = _matching(pattern, sorted(environ))
        if not names:
            self.notes.append(f"no variable matches {pattern}")
        for name in names:
            self._add_one_of_many(name, environ[name])

    def _add_one_of_many(self, name: str, value: str) -> None:
        """A glob or a file also takes in plain settings, such as DEBUG=true."""
        data = encode(value).strip()
        if not is_trivial(data, MIN_SIZE) or (is_secret_name(name) and data.isdigit()):
            self.add(name, data)
        elif is_secret_name(name) and data:
            self.notes.append(f"{name} is too short or too common a value, so it is not masked")


def _matching(pattern: str, names: list[str]) -> list[str]:
    # fnmatch imports re, which a hook cannot afford for the usual `*_TOKEN`.
    if pattern.count("*") == 1 and set(pattern).isdisjoint("?["):
        prefix, _, suffix = pattern.partition("*")
        return [name for name in names if name.startswith(prefix) and name[len(prefix) :].endswith(suffix)]
    import fnmatch

    return fnmatch.filter(names, pattern)


def _is_path(text: str) -> bool:
    path = os.path.expanduser(text) if text.startswith("~/") else text
    return (os.path.isabs(path) or path.startswith(("./", "../"))) and os.path.exists(path)
