"""The keys of `[gate]`."""

from __future__ import annotations

import os

from shield.policy.settings import REPOSITORY, Table, combined, highest, setting, strictest, trusted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from shield.policy.settings import Offers, Setting

FULL_ACCESS, AUTO_APPROVAL, REQUEST_APPROVAL, PLAN = MODES = (
    "full_access",
    "auto_approval",
    "request_approval",
    "plan",
)
CONTAINMENTS = ("vm", "container", "sandbox", "worktree", "none")
# The containments under which an agent may run without prompts.
ISOLATING = ("vm", "container", "sandbox")
DEFAULT_BLOCK_LIMIT = 3


def split_rule(rule: str) -> tuple[str, str]:
    """The tool and the pattern of `Tool(pattern)`. A bare `Tool` has an empty pattern."""
    tool, bracket, rest = rule.partition("(")
    tool = tool.strip()
    if not tool or not all(char.isalnum() or char in "_-*." for char in tool):
        raise ValueError("expected Tool or Tool(pattern), such as Bash(git push *)")
    if bracket and not rest.endswith(")"):
        raise ValueError("a rule lacks its closing bracket")
    return tool, rest[:-1].strip()


def split_host(entry: str) -> tuple[str, int | None, str]:
    """The host, port and path of an item of `allowed_hosts`."""
    from urllib.parse import urlsplit

    parts = urlsplit(entry if "://" in entry else "//" + entry)
    host = (parts.hostname or "").rstrip(".")
    if not host or "*" in host.removeprefix("*.") or " " in host or parts.username or parts.query:
        raise ValueError("expected a host with an optional path, such as github.com/acme or *.acme.dev")
    return host, parts.port, parts.path.rstrip("/*")


def _check_rules(rules: list[str]) -> None:
    for rule in rules:
        split_rule(rule)


def _check_hosts(entries: list[str]) -> None:
    for entry in entries:
        split_host(entry)


def _check_folders(folders: list[str]) -> None:
    if not all(os.path.isabs(os.path.expanduser(folder)) for folder in folders):
        raise ValueError("a folder must be absolute, or start with ~")


def _mode(declared: Setting, offers: Offers) -> tuple[Any, list[str]]:
    """The strictest mode decides, but a repository cannot be the one that asks for full access."""
    kept = [offer for offer in offers if offer != (REPOSITORY, FULL_ACCESS)]
    return strictest(declared, kept) if kept else (None, [])


def _block_limit(declared: Setting, offers: Offers) -> tuple[Any, list[str]]:
    """The smallest number decides, and a repository cannot raise the default."""
    if offers[0][0] == REPOSITORY and offers[0][1] > DEFAULT_BLOCK_LIMIT:
        return DEFAULT_BLOCK_LIMIT, []
    return strictest(declared, offers)


def _steps(declared: Setting, offers: Offers) -> tuple[Any, list[str]]:
    """A step that several layers name has the limits of all of them."""
    merged: dict[str, dict[str, Any]] = {}
    for _, steps in offers:
        for name, step in steps.items():
            merged[name] = _both(merged[name], step) if name in merged else step
    return merged, [layer for layer, _ in offers]


def _both(higher: dict[str, Any], lower: dict[str, Any]) -> dict[str, Any]:
    step = lower | higher
    if "tools" in higher and "tools" in lower:
        step["tools"] = [tool for tool in higher["tools"] if tool in lower["tools"]]
    # The last matching pattern decides, so a lower layer's `!pattern` must come first.
    step["restricted_paths"] = lower.get("restricted_paths", []) + higher.get("restricted_paths", [])
    step["manual"] = higher.get("manual", False) or lower.get("manual", False)
    step["explain"] = higher.get("explain", True) and lower.get("explain", True)
    return step


class Step(Table):
    tools: list[str] | None = setting("texts", check=_check_rules)
    restricted_paths: list[str] = setting("globs", [])
    manual: bool = setting("flag", False)
    explain: bool = setting("flag", True)


class GatePolicy(Table):
    mode: str | None = setting(MODES, None, _mode)
    containment: str = setting(CONTAINMENTS, "none", trusted(strictest))
    deny: list[str] = setting("texts", [], combined, check=_check_rules)
    ask: list[str] = setting("texts", [], combined, check=_check_rules)
    allow: list[str] = setting("texts", [], trusted(highest), check=_check_rules)
    # Each layer's list must admit a fetch: see `Policy.by_layer`.
    allowed_hosts: list[str] | None = setting("texts", None, combined, check=_check_hosts)
    writable: list[str] = setting("texts", [], trusted(highest), check=_check_folders)
    sandbox_network: bool = setting("flag", False, trusted(strictest))
    require_human_after: int = setting("count", DEFAULT_BLOCK_LIMIT, _block_limit)
    steps: dict[str, Step] = setting(Step, None, _steps, shape="named")
