"""`allowed_hosts`: where a call may connect to."""

from __future__ import annotations

import posixpath
from urllib.parse import unquote, urlsplit

from shield.gate import marks
from shield.gate.effects import Refusal
from shield.policy.gate_schema import split_host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from shield.policy.schema import Policy

_DEFAULT_PORTS = {"http": 80, "https": 443, "ssh": 22}


def check_hosts(policy: Policy, urls: Sequence[str]) -> None:
    """Each layer's list must admit each URL, so a repository's list can only narrow the user's."""
    for _, entries in policy.by_layer("gate.allowed_hosts"):
        for url in urls:
            place = locate(url)
            if place is None or not any(_admits(entry, *place) for entry in entries):
                address = place[0] + place[2] if place else "An address that Shield cannot read"
                raise Refusal(
                    f"host:{place[0]}" if place else "host",
                    f"{address} is not in allowed_hosts ({', '.join(entries) or 'empty'}). "
                    "Use one of those, or ask a person to add it.",
                )


def locate(url: str) -> tuple[str, int | None, str] | None:
    """A URL's host, port and path. None if clients could disagree about them."""
    if "\\" in url.partition("?")[0] or any(char <= " " for char in url.strip().partition("?")[0]):
        return None
    try:
        parts = urlsplit(url.strip() if "//" in url.partition(".")[0] else "//" + url.strip())
        host, port = (parts.hostname or "").rstrip("."), parts.port
    except ValueError:
        return None
    if not host or not marks.is_known(host) or any(char in host for char in "{}%"):
        return None
    path = posixpath.normpath("/" + unquote(parts.path).replace("\\", "/").lstrip("/"))
    return host, port or _DEFAULT_PORTS.get(parts.scheme), path.rstrip("/")


def _admits(entry: str, host: str, port: int | None, path: str) -> bool:
    allowed_host, allowed_port, allowed_path = split_host(entry)
    is_host = host.endswith(allowed_host[1:]) if allowed_host.startswith("*.") else host == allowed_host
    is_path = path == allowed_path + ".git" or (path + "/").startswith(allowed_path + "/")
    return is_host and allowed_port in (None, port) and is_path
