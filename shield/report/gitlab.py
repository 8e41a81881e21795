"""A verdict as GitLab's secret detection report."""

from __future__ import annotations

import json
import re
import uuid
from datetime import UTC, datetime
from typing import Any

from shield.errors import FAILED
from shield.model import BLOCK, UNSCANNED, Finding, Verdict
from shield.report.summary import TOOL_NAME, describe, title, tool_version
from shield.terminal import printable

SCHEMA_VERSION = "15.0.7"
# The schema requires a commit even of a finding that is in none.
_NO_COMMIT = "0000000"
_LONGEST_NAME = 255
_LONGEST_ADVICE = 2000


def render(verdict: Verdict) -> str:
    tool = {"id": "shield", "name": TOOL_NAME, "version": tool_version(), "vendor": {"name": TOOL_NAME}}
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S")
    unread = [describe(finding) for finding in verdict.findings if finding.rule == UNSCANNED]
    scan = {
        "analyzer": tool,
        "scanner": tool,
        "type": "secret_detection",
        "start_time": now,
        "end_time": now,
        "status": "failure" if verdict.exit_code == FAILED else "success",
        "messages": [{"level": "warn", "value": text} for text in unread]
        + [{"level": "info", "value": printable(note)} for note in verdict.notes],
    }
    found = [_vulnerability(number, finding) for number, finding in enumerate(verdict.findings)]
    return json.dumps({"version": SCHEMA_VERSION, "scan": scan, "vulnerabilities": found}, indent=2) + "\n"


def _vulnerability(number: int, finding: Finding) -> dict[str, Any]:
    path = finding.path.encode(errors="backslashreplace").decode()
    location: dict[str, Any] = {"file": path, "commit": {"sha": finding.commit or _NO_COMMIT}}
    if finding.line is not None:
        location |= {"start_line": finding.line, "end_line": finding.line}
    vulnerability = {
        "id": str(uuid.uuid5(uuid.NAMESPACE_URL, f"shield:{finding.fingerprint}:{number}")),
        "name": title(finding)[:_LONGEST_NAME],
        "description": _code_span(describe(finding)),
        "severity": "Critical" if finding.level == BLOCK else "Low",
        "identifiers": [{"type": "shield_rule", "name": f"Shield {finding.rule}", "value": finding.rule}],
        "location": location,
    }
    if finding.revoke:
        advice = _code_span(printable(finding.revoke)[:_LONGEST_ADVICE])
        vulnerability["solution"] = f"If it is real, revoke it: {advice}"
    return vulnerability


def _code_span(text: str) -> str:
    """GitLab renders these fields as Markdown, with mentions and references, everywhere but in code."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}"
