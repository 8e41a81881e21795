"""`shield policy`."""

import json
from collections.abc import Iterator
from typing import Any

import click

from shield.git.repository import find_root
from shield.policy.load import load_policy
from shield.policy.schema import Policy
from shield.policy.settings import LAYERS, Table
from shield.terminal import printable


@click.command("policy")
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
def command(form: str) -> None:
    """Show each effective policy value and where it came from.

    \b
    Examples:
      shield policy
      shield policy --format json
    """
    policy = load_policy(find_root("."))
    rows = {key: _row(policy, key, value) for key, value in _values(policy, "")}
    if form == "json":
        click.echo(json.dumps({"version": 1, "files": policy.files, "values": rows}, indent=1))
        return
    for layer in LAYERS:
        click.echo(printable(f"# {layer}: {policy.files.get(layer, 'no file')}"))
    for key, row in rows.items():
        origin = ", ".join(f"{layer} ({policy.files[layer]})" for layer in row["origin"]) or "default"
        overruled = f"; overrules {', '.join(row['overruled'])}" if row["overruled"] else ""
        value = "unset" if row["value"] is None else json.dumps(row["value"], ensure_ascii=False)
        click.echo(printable(f"{key} = {value}  # {origin}{overruled}"))


def _values(table: Table, prefix: str) -> Iterator[tuple[str, Any]]:
    for name in table.settings():
        value = getattr(table, name)
        if isinstance(value, Table):
            yield from _values(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _row(policy: Policy, key: str, value: Any) -> dict[str, Any]:
    origin = policy.origins.get(key, [])
    overruled = [
        layer for layer, offered in policy.offers.get(key, ()) if layer not in origin and offered != value
    ]
    return {"value": _plain(value), "origin": origin, "overruled": overruled}


def _plain(value: Any) -> Any:
    """A value as JSON holds it. Of a table in a list, only the keys that were set."""
    if isinstance(value, Table):
        set_keys = (
            name for name, declared in value.settings().items() if getattr(value, name) != declared.default
        )
        return {name: _plain(getattr(value, name)) for name in set_keys}
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list) else value
