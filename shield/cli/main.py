"""The `shield` command: subcommands load only when asked for."""

from __future__ import annotations

import importlib

import click

# Command name to module name.
_COMMANDS = {
    name: name.replace("import", "import_")
    for name in (
        *("install", "uninstall", "doctor", "scan", "allow", "allowlist", "import"),
        *("redact", "run", "gate", "approve", "log", "rules", "policy"),
    )
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"shield.cli.{_COMMANDS[cmd_name]}").command
        return command


@click.group("shield", cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="shield")
def group() -> None:
    """A secret guard for repositories that coding agents work in.

    Exit codes: 0 nothing blocks, 1 blocked, 2 could not check.

    \b
    Examples:
      shield install                 guard this repository
      shield install --agent claude  gate an agent's tool calls
      shield scan --range HEAD       scan the whole history
      shield run -- make deploy      redact a command's output

    \b
    Shell completion (also zsh_source, fish_source):
      eval "$(_SHIELD_COMPLETE=bash_source shield)"
    """


def run(args: list[str]) -> int:
    """Run a command line. A command gives its exit code by returning it or through `ctx.exit`."""
    try:
        code = group.main(args, prog_name="shield", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        return click.UsageError.exit_code  # click's default, 1, would read as "blocked"
    except click.Abort:
        raise KeyboardInterrupt from None
    return code if isinstance(code, int) else 0
