"""What the CI formats say about a finding and about the tool."""

from __future__ import annotations

from importlib.metadata import version

from shield.model import Finding
from shield.terminal import printable

TOOL_NAME = "Shield"


def tool_version() -> str:
    return version("shield")


def describe(finding: Finding) -> str:
    """One line that stands by itself, since a service shows it apart from the file."""
    place = finding.path if finding.line is None else f"{finding.path}:{finding.line}"
    commit = f", commit {finding.commit[:12]}" if finding.commit else ""
    why = f": {finding.why}" if finding.why else ""
    return printable(f"{title(finding)} in {place}{commit}{why}. Fingerprint {finding.fingerprint}.")


def title(finding: Finding) -> str:
    return printable(finding.title or finding.rule)


def is_in_file(finding: Finding) -> bool:
    """Messages and the like go by names such as `<commit message>`."""
    return not (finding.path.startswith("<") and finding.path.endswith(">"))
