"""One line of `shield doctor`'s report."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str = ""
    mend: str = ""
