"""`shield gate`. Hooks reach the same function without loading this module."""

from __future__ import annotations

import click

from shield.gate import hook
from shield.gate.adapters.registry import NAMES


@click.command("gate")
@click.argument("runtime", type=click.Choice(NAMES))
@click.option("--workspace", metavar="FOLDER", help="The agent's project, if its hook input does not tell.")
@click.option(
    "--deadline",
    metavar="SECONDS",
    default=f"{hook.DEADLINE_SECONDS:g}",
    show_default=True,
    help="Deny a call whose check takes longer. Keep it under the runtime's own time-out.",
)
def command(runtime: str, workspace: str | None, deadline: str) -> int:
    """Answer one hook call of an agent runtime.

    The call is read from standard input. The reply and the exit code follow that runtime's protocol.
    A call that cannot be checked is denied. `shield install --agent RUNTIME` makes the runtime call this.

    \b
    Example:
      echo '{"tool_name": "Bash", "tool_input": {"command": "cat .env"}}' | shield gate claude
    """
    return hook.main([runtime, "--deadline", deadline, *(["--workspace", workspace] if workspace else [])])
