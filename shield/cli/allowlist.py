"""`shield allowlist`."""

import click

from shield.actor import require_person
from shield.git.repository import Repository
from shield.guard.survey import Survey
from shield.policy.allowlist import write_allowlist
from shield.terminal import printable


@click.command("allowlist")
@click.argument("action", type=click.Choice(["list", "prune"]), default="list")
def command(action: str) -> None:
    """List accepted findings, or prune stale and expired ones.

    An entry is stale when no file, message or unpushed commit holds its finding any more.

    \b
    Examples:
      shield allowlist
      shield allowlist prune
    """
    if action == "prune":
        require_person("change the allowlist")
    repo = Repository.open()
    entries = Survey(repo).entries_with_state()
    live = [entry for entry, state in entries if state == "live"]
    for entry, state in entries:
        if action == "list" or state != "live":
            click.echo(printable(f"{state:8}{entry}"))
    if action == "list":
        click.echo(f"{len(live)} live, {len(entries) - len(live)} to prune.")
        return
    if len(live) < len(entries):
        write_allowlist(repo.root, live)
    click.echo(f"Removed {len(entries) - len(live)}, kept {len(live)}.")
