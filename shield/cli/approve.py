"""`shield approve`."""

from __future__ import annotations

import click

from shield.gate.memory import requests
from shield.gate.memory.requests import Request
from shield.terminal import printable


@click.command("approve")
@click.argument("request_id", metavar="[ID]", required=False)
@click.option("--revoke", is_flag=True, help="Withdraw the approval with this id.")
def command(request_id: str | None, revoke: bool) -> None:
    """Approve an agent's call, or release a stopped run.

    For people only. An approval holds for that exact call, in that folder, for the rest of that run.
    It never lifts a denial. Without an id, lists what is waiting.

    \b
    Examples:
      shield approve
      shield approve 3fa9c07b21
      shield approve --revoke 3fa9c07b21
    """
    if request_id is None and revoke:
        raise click.UsageError("--revoke needs an id")
    if request_id is None:
        click.echo("\n".join(map(_describe, requests.waiting())) or "Nothing is waiting for approval.")
    elif revoke:
        click.echo(f"Withdrawn: {_describe(requests.revoke(request_id))}")
    else:
        request = requests.approve(request_id)
        click.echo(f"{'Released' if request.is_halt else 'Approved'}: {_describe(request)}")
        click.echo("Tell the agent to go on.")


def _describe(request: Request) -> str:
    shown = {key: printable(str(value)) for key, value in request.details.items()}
    halt = "stopped after {blocks} blocks, the last of " if request.is_halt else ""
    return ("{request}  {asked_at}  {runtime} in {repository}\n    " + halt + "{tool}: {call}").format_map(
        shown
    )
