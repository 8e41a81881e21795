"""`shield uninstall`."""

import click

from shield.actor import require_person
from shield.cli.scope import agent_targets, scope_options
from shield.git.repository import Repository
from shield.install import git_hooks
from shield.terminal import printable


@click.command("uninstall")
@scope_options
def command(everywhere: bool, managed: bool, server: bool, agents: tuple[str, ...]) -> None:
    """Undo `shield install`, given the same options. Only a person can.

    \b
    Examples:
      shield uninstall
      shield uninstall --global
      shield uninstall --agent claude
    """
    require_person("uninstall Shield")
    targets = agent_targets(everywhere, managed, server, agents)
    lines = []
    if not agents:
        wide = everywhere or managed
        lines += (
            git_hooks.uninstall_everywhere(managed)
            if wide
            else git_hooks.uninstall_repository(Repository.open())
        )
    for target in targets:
        from shield.install.agents import uninstall_agent

        lines += uninstall_agent(*target)
    click.echo("\n".join(map(printable, lines)) or "Shield was not installed there.")
