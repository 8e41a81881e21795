"""Every policy key, with its kind, its default and how layers merge."""

from __future__ import annotations

from shield.policy.gate_schema import GatePolicy
from shield.policy.settings import Table, combined, nearest, setting, strictest, trusted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FORMAT_VERSION = 1
INCOMING = ("pushed", "protected", "none")


class CustomRule(Table):
    id: str = setting("text", required=True)
    pattern: str = setting("regex", required=True)
    name: str = setting("text", "")
    level: str = setting(("warn", "block"), "block")
    secret_group: int | None = setting("number")
    entropy: float = setting("number", 0)
    path: str = setting("regex", "")
    keywords: list[str] = setting("texts", [])
    revoke: str = setting("text", "")
    matches: list[str] = setting("texts", [])
    passes: list[str] = setting("texts", [])

    @classmethod
    def check(cls, values: dict[str, Any]) -> None:
        import re2

        pattern = re2.compile(values["pattern"])
        if pattern.search(""):
            raise ValueError("the pattern matches empty text")
        if values.get("secret_group", 0) not in range(pattern.groups + 1):
            raise ValueError(f"the pattern has no group {values['secret_group']}")


class Filter(Table):
    """Excuses findings of `rules` (or of all) that meet any, or all, of its other conditions."""

    rules: list[str] = setting("texts", [])
    globs: list[str] = setting("globs", [])
    paths: list[str] = setting("regexes", [])
    regexes: list[str] = setting("regexes", [])
    target: str = setting(("secret", "match", "line"), "secret")
    stopwords: list[str] = setting("texts", [])
    commits: list[str] = setting("texts", [])
    condition: str = setting(("any", "all"), "any")
    reason: str = setting("text", "")

    @classmethod
    def check(cls, values: dict[str, Any]) -> None:
        if not any(values.get(key) for key in ("rules", "globs", "paths", "regexes", "stopwords", "commits")):
            raise ValueError("a filter with no condition would excuse everything")


class ScanPolicy(Table):
    enforce: str = setting(("agents", "everyone"), "everyone", strictest)
    sensitive_paths: list[str] = setting("globs", [], combined)
    disabled_rules: list[str] = setting("texts", [], combined)
    skip_folders: list[str] = setting("texts", [".git", "node_modules", "dist", ".next", "target"], nearest)
    plugins: list[str] = setting("files", [], trusted(combined))


class ExceptionPolicy(Table):
    pragmas: bool = setting("flag", True, strictest)
    allowlist: bool = setting("flag", True, strictest)
    manual_override: bool = setting("flag", True, strictest)
    incoming: str = setting(INCOMING, "pushed", strictest)
    protected_branch: str = setting("text", "")
    paths: list[str] = setting("globs", [], combined)
    filters: list[Filter] = setting(Filter, [], combined, shape="list")


class RedactPolicy(Table):
    env: list[str] = setting("texts", [], combined)
    env_files: list[str] = setting("texts", [], combined)


class Policy(Table):
    version: int = setting("count", FORMAT_VERSION)
    scan: ScanPolicy = setting(ScanPolicy)
    rules: list[CustomRule] = setting(CustomRule, [], combined, shape="list")
    exceptions: ExceptionPolicy = setting(ExceptionPolicy)
    redact: RedactPolicy = setting(RedactPolicy)
    gate: GatePolicy = setting(GatePolicy)

    def __init__(self, values: dict[str, Any] | None = None) -> None:
        values = values or {}
        super().__init__(values)
        # By dotted key: the layers whose values count, and what each layer asked for.
        self.origins: dict[str, list[str]] = values.get("origins", {})
        self.offers: dict[str, list[tuple[str, Any]]] = values.get("offers", {})
        # The file of each layer that is present.
        self.files: dict[str, str] = values.get("files", {})
        # Kept apart, so that a lower layer's `!pattern` cannot undo a higher layer's.
        self.sensitive_paths: list[tuple[str, list[str]]] = self.by_layer("scan.sensitive_paths")

    def by_layer(self, key: str) -> list[tuple[str, Any]]:
        """The values that count for a dotted key, each with its layer."""
        return [offer for offer in self.offers.get(key, ()) if offer[0] in self.origins[key]]
