"""Reading a payload's fields, and refusing those of the wrong type."""

from __future__ import annotations

from shield import leanjson
from shield.errors import ShieldError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    Fields = Mapping[str, object]


def texts(fields: Fields, *names: str) -> list[str]:
    """Every string under any of the names. All count, so that a decoy cannot hide the real one."""
    found: list[str] = []
    for name in names:
        if (value := fields.get(name)) is None:
            continue
        for item in value if isinstance(value, list) else [value]:
            if not isinstance(item, str):
                raise ShieldError(f"`{name}` in the hook's input is not text")
            found.append(item)
    return found


def text(fields: Fields, *names: str) -> str:
    """The first string that is not empty, if any."""
    return next(filter(None, texts(fields, *names)), "")


def required(fields: Fields, *names: str) -> list[str]:
    if found := texts(fields, *names):
        return found
    raise ShieldError(f"the hook's input lacks `{names[0]}`")


def decoded(value: object) -> object:
    """A value that some runtimes send as it is, and others as a string of JSON."""
    try:
        return leanjson.loads(value) if isinstance(value, str) and value.lstrip()[:1] in "{[" else value
    except ValueError:
        return value
