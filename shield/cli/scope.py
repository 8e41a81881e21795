"""The options by which `install` and `uninstall` say where."""

import os
from collections.abc import Callable

import click

from shield.gate.adapters.registry import NAMES as RUNTIMES
from shield.git.repository import Repository, find_root


def scope_options(function: Callable[..., None]) -> Callable[..., None]:
    options = (
        click.option("--global", "everywhere", is_flag=True, help="Every repository of this user."),
        click.option(
            "--managed", is_flag=True, help="The whole machine, and every agent runtime (needs root)."
        ),
        click.option("--server", is_flag=True, help="A bare repository, through its pre-receive hook."),
        click.option(
            "--agent",
            "agents",
            type=click.Choice(list(RUNTIMES), case_sensitive=False),
            multiple=True,
            help="An agent runtime's tool calls, instead of git's hooks. May be repeated.",
        ),
    )
    for option in reversed(options):
        function = option(function)
    return function


def agent_targets(
    everywhere: bool, managed: bool, server: bool, agents: tuple[str, ...]
) -> list[tuple[str, str, str | None]]:
    """Each runtime that the options name, with its scope and project folder."""
    if everywhere + managed + server > 1 or (server and agents):
        raise click.UsageError(
            "choose one of --global, --managed and --server; --agent does not go with --server"
        )
    if managed:
        return [(name, "managed", None) for name in agents or RUNTIMES]
    if everywhere:
        return [(name, "user", None) for name in agents]
    return [(name, "project", Repository.open().root if find_root(".") else os.getcwd()) for name in agents]
