"""`shield install`."""

import click

from shield.cli.scope import agent_targets, scope_options
from shield.git.repository import Repository
from shield.install import git_hooks
from shield.terminal import printable


@click.command("install")
@scope_options
def command(everywhere: bool, managed: bool, server: bool, agents: tuple[str, ...]) -> None:
    """Guard this repository, or more. Hooks and settings that are there keep working.

    \b
    Examples:
      shield install                 this repository's commits and pushes
      shield install --global        every repository of this user
      shield install --agent claude  Claude Code's tool calls in this project
      shield install --server        in a bare repository: every push to it
    """
    targets = agent_targets(everywhere, managed, server, agents)
    if not agents:
        wide = everywhere or managed
        lines = (
            git_hooks.install_everywhere(managed)
            if wide
            else git_hooks.install_repository(Repository.open(), server)
        )
        click.echo("\n".join(map(printable, lines)))
    for target in targets:
        from shield.install.agents import install_agent

        click.echo("\n".join(map(printable, install_agent(*target))))
    git_hooks.warm_up()
