"""`shield log`."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

import click

from shield import audit
from shield.terminal import complain, printable

Entry = dict[str, Any]

_EVENTS = (
    *("block", "override", "exception", "allow"),
    *("decision", "approval", "revocation", "escalation", "release", "redaction"),
)
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_HEADLINE = ("decision", "actor", "runtime", "operation", "tool", "call")
_NOT_DETAILS = ("version", "time", "event", "findings", *_HEADLINE)


def _moment(_context: click.Context, _option: click.Parameter, text: str | None) -> str | None:
    """A span before now, or a date or time in UTC, in the form of the log's own times."""
    if text is None:
        return None
    try:
        if span := re.fullmatch(r"(\d+)([smhdw])", text):
            moment = datetime.now(UTC) - timedelta(**{_UNITS[span[2]]: int(span[1])})
        else:
            moment = datetime.fromisoformat(text)
        moment = moment.astimezone(UTC) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        raise click.BadParameter(
            "give a span such as 30m, 2h or 7d, or a time such as 2027-01-31T09:00"
        ) from None
    return moment.replace(tzinfo=None).isoformat(timespec="milliseconds") + "Z"


@click.command("log")
@click.option("--event", "events", multiple=True, type=click.Choice(_EVENTS), help="Only this kind of event.")
@click.option(
    "--decision",
    "decisions",
    multiple=True,
    type=click.Choice(("allow", "ask", "deny", "none")),
    help="Only gate decisions with this outcome; none is no objection.",
)
@click.option("--agent", metavar="NAME", help="Only this runtime or actor.")
@click.option("--session", metavar="ID", help="Only this run of an agent.")
@click.option("--tool", metavar="NAME", help="Only calls of this tool, named as in Claude Code.")
@click.option("--repository", metavar="FOLDER", help="Only events in or under this folder.")
@click.option("--since", metavar="WHEN", callback=_moment, help="From a UTC time, or a span ago: 2h, 7d.")
@click.option("--until", metavar="WHEN", callback=_moment, help="Before this time.")
@click.option("--grep", metavar="TEXT", help="Only events that hold this text, in any letter case.")
@click.option("-n", "--limit", type=click.IntRange(1), metavar="COUNT", help="Only the newest so many.")
@click.option("--format", "form", type=click.Choice(("text", "json", "jsonl")), default="text")
def command(limit: int | None, form: str, **filters: Any) -> None:
    """Show the audit trail, oldest first.

    It holds blocks, exceptions, gate decisions and approvals.

    \b
    Examples:
      shield log -n 20
      shield log --decision deny --since 1d --repository .
      shield log --event approval --format jsonl
    """
    tests = [_FILTERS[name](wanted) for name, wanted in filters.items() if wanted]
    entries = [entry for entry in audit.read(_warn_of_damage) if all(test(entry) for test in tests)]
    entries = entries[-limit:] if limit else entries
    if form == "json":
        click.echo(json.dumps(entries, indent=2))
    elif entries:
        click.echo("\n".join(map(json.dumps if form == "jsonl" else _as_text, entries)))
    elif form == "text":
        click.echo("No events match." if tests else "No events yet.", err=True)


def _under(folder: str) -> Callable[[Entry], bool]:
    prefixes = tuple(os.path.join(resolve(folder), "") for resolve in (os.path.abspath, os.path.realpath))
    return lambda entry: os.path.join(str(entry.get("repository")), "").startswith(prefixes)


_FILTERS: dict[str, Callable[[Any], Callable[[Entry], bool]]] = {
    "events": lambda events: lambda entry: entry["event"] in events,
    "decisions": lambda decisions: lambda entry: entry.get("decision") in decisions,
    "agent": lambda name: lambda entry: name in (entry.get("runtime"), entry.get("actor")),
    "session": lambda session: lambda entry: entry.get("session") == session,
    "tool": lambda tool: lambda entry: str(entry.get("tool")).lower() == tool.lower(),
    "repository": _under,
    "since": lambda moment: lambda entry: entry["time"] >= moment,
    "until": lambda moment: lambda entry: entry["time"] < moment,
    "grep": lambda text: lambda entry: printable(text).casefold() in _as_text(entry).casefold(),
}


def _as_text(entry: Entry) -> str:
    headline = [entry["time"], entry["event"], *(entry[key] for key in _HEADLINE if entry.get(key))]
    details = [f"{key}: {value}" for key, value in entry.items() if value and key not in _NOT_DETAILS]
    findings = entry.get("findings")
    details += map(_finding, findings if isinstance(findings, list) else [])
    return "\n    ".join(map(printable, ["  ".join(map(str, headline)), *details]))


def _finding(finding: object) -> str:
    fields = finding.items() if isinstance(finding, dict) else [("value", finding)]
    return "finding: " + ", ".join(f"{key} {value}" for key, value in fields if value is not None)


def _warn_of_damage(path: str, line: int) -> None:
    complain(f"warning: skipped {path}, line {line}: damaged, or written by another version of Shield")
