"""A verdict as SARIF 2.1.0, for code scanning services."""

from __future__ import annotations

import json
import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from shield.errors import FAILED
from shield.model import BLOCK, UNSCANNED, Finding, Verdict
from shield.report.summary import TOOL_NAME, describe, title, tool_version
from shield.terminal import printable

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def render(verdict: Verdict) -> str:
    """Excused findings are left out: GitHub raises an alert even for a suppressed result."""
    examples = {finding.rule: finding for finding in verdict.findings}
    indexes = {rule: index for index, rule in enumerate(examples)}
    driver = {"name": TOOL_NAME, "version": tool_version(), "rules": list(map(_rule, examples.values()))}
    invocation = {
        "executionSuccessful": verdict.exit_code != FAILED,
        "exitCode": verdict.exit_code,
        "toolExecutionNotifications": [{"level": "note", "message": _text(note)} for note in verdict.notes],
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "results": [_result(finding, indexes[finding.rule]) for finding in verdict.findings],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(finding: Finding) -> dict[str, Any]:
    return {
        "id": finding.rule,
        "shortDescription": _text(title(finding)),
        "help": _text(f"If it is real, revoke it: {finding.revoke}" if finding.revoke else title(finding)),
        "properties": {"tags": [] if finding.rule == UNSCANNED else ["security", "secret"]},
    }


def _result(finding: Finding, rule_index: int) -> dict[str, Any]:
    location: dict[str, Any] = {"artifactLocation": {"uri": _uri(finding.path)}}
    if finding.line is not None:
        location["region"] = {"startLine": finding.line}
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": "error" if finding.level == BLOCK else "warning",
        "message": _text(describe(finding)),
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"shield/v1": finding.fingerprint},
        "properties": {"commit": finding.commit} if finding.commit else {},
    }


def _uri(path: str) -> str:
    if Path(path).is_absolute():
        return Path(path).as_uri()
    return quote(path.replace(os.sep, "/"), safe="/!", errors="surrogateescape")


def _text(text: str) -> dict[str, str]:
    """Even in a plain message, brackets make a link and braces a placeholder (sections 3.11.5 and 3.11.6)."""
    escaped = re.sub(r"[\\\[\]]", r"\\\g<0>", printable(text))
    return {"text": escaped.replace("{", "{{").replace("}", "}}")}
