"""What flows between the layers. Plain classes: dataclasses cost a hook 20 ms to import."""

from __future__ import annotations

from shield.errors import BLOCKED, CLEAN, FAILED

BLOCK = "block"
WARN = "warn"

# The rule of a finding that stands for content Shield could not read.
UNSCANNED = "not-scanned"
# The rule of a change to the policy, the allowlist or an ignore file that no person approved.
GUARD_CHANGE = "guard-change"


class Match:
    """A secret at `text[start:end]`. If it is encoded there, `value` is its decoded form."""

    __slots__ = ("rule", "level", "start", "end", "value", "why")

    def __init__(self, rule: str, level: str, start: int, end: int, value: bytes, why: str = "") -> None:
        self.rule = rule
        self.level = level
        self.start = start
        self.end = end
        self.value = value
        self.why = why

    def __repr__(self) -> str:
        return f"Match({self.rule!r}, {self.level!r}, {self.start}, {self.end})"


class Finding:
    """One reportable occurrence. It holds no secret, so it is safe to print and to store."""

    __slots__ = (
        "rule",
        "level",
        "path",
        "line",
        "commit",
        "fingerprint",
        "excerpt",
        "why",
        "title",
        "revoke",
    )

    def __init__(
        self,
        rule: str,
        level: str,
        path: str,
        line: int | None,
        commit: str | None,
        fingerprint: str,
        excerpt: str = "",
        why: str = "",
        title: str = "",
        revoke: str = "",
    ) -> None:
        self.rule = rule
        self.level = level
        self.path = path
        self.line = line
        self.commit = commit
        self.fingerprint = fingerprint
        self.excerpt = excerpt
        self.why = why
        self.title = title
        self.revoke = revoke

    def as_dict(self) -> dict[str, str | int | None]:
        return {name: getattr(self, name) for name in self.__slots__}

    def __repr__(self) -> str:
        return f"Finding({self.rule!r}, {self.level!r}, {self.path!r}, {self.line})"


class Verdict:
    """The outcome of one check.

    `operation` is "commit", "push", "receive", "range", "files" or "edit". `excused` pairs each finding
    that an exception covers with that exception's description. `notes` say what was left out by design.
    """

    def __init__(
        self, operation: str, agent: str | None = None, findings: list[Finding] | None = None
    ) -> None:
        self.operation = operation
        self.agent = agent
        self.findings = findings or []
        self.excused: list[tuple[Finding, str]] = []
        self.notes: list[str] = []
        # What policy lets a person do about a block, and whether it lets this actor through anyway.
        self.may_override = True
        self.may_allow = True
        self.only_warns = False
        # Set by a hook that lets a person through in spite of a block.
        self.overridden = False

    @property
    def blocking(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.level == BLOCK]

    @property
    def exit_code(self) -> int:
        rules = {finding.rule for finding in self.blocking}
        if not rules or self.overridden:
            return CLEAN
        return FAILED if rules == {UNSCANNED} else BLOCKED
