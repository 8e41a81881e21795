"""The keys of `[gate]`."""

from __future__ import annotations

from shield.policy.settings import Table, combined, highest, setting, strictest, trusted

MODES = ("full_access", "auto_approval", "request_approval", "plan")
CONTAINMENTS = ("vm", "container", "sandbox", "worktree", "none")


class Step(Table):
    tools: list[str] | None = setting("texts")
    restricted_paths: list[str] = setting("globs", [])
    manual: bool = setting("flag", False)


class GatePolicy(Table):
    mode: str | None = setting(MODES, None, strictest)
    containment: str = setting(CONTAINMENTS, "none", trusted(strictest))
    deny: list[str] = setting("texts", [], combined)
    ask: list[str] = setting("texts", [], combined)
    allow: list[str] = setting("texts", [], trusted(highest))
    allowed_hosts: list[str] | None = setting("texts")
    require_human_after: int = setting("count", 3, strictest)
    steps: dict[str, Step] = setting(Step, shape="named")
