"""`shield run`: a command with its output redacted."""

from __future__ import annotations

import os

import click

from shield.cli.redact import secret_options
from shield.git.repository import find_root
from shield.policy.load import load_policy
from shield.redact.commands import make_redactor
from shield.redact.process import end_like, inherited_environment, run_redacted


@click.command("run", context_settings={"allow_interspersed_args": False})
@secret_options
@click.option("--sandbox", is_flag=True, help="Confine the command with the operating system's sandbox.")
@click.option("--allow-network", is_flag=True, help="Let a sandboxed command use the network.")
@click.argument("argv", nargs=-1, required=True, metavar="-- COMMAND [ARGUMENT]...", type=click.UNPROCESSED)
def command(
    argv: tuple[str, ...],
    env: tuple[str, ...],
    env_files: tuple[str, ...],
    no_detect: bool,
    sandbox: bool,
    allow_network: bool,
) -> int:
    """Run a command with secrets masked in both its outputs.

    Its exit code, signals, standard input and terminal work as without Shield.

    \b
    Examples:
      shield run -- make deploy
      shield run --env DATABASE_URL --env-file .env -- ./migrate.sh
      shield run --sandbox --allow-network -- npm install
    """
    if allow_network and not sandbox:
        raise click.UsageError("--allow-network needs --sandbox.")
    redactor = make_redactor(env, env_files, detect=not no_detect)
    environ = inherited_environment()
    if not sandbox:
        return end_like(run_redacted(list(argv), redactor, environ))
    from shield.gate.sandbox import confined

    cwd = os.getcwd()
    policy = load_policy(find_root(cwd))
    sandboxed = confined(list(argv), policy, cwd, environ, allow_network, env=env, env_files=env_files)
    with sandboxed as (words, reduced):
        status = run_redacted(words, redactor, reduced)
    return end_like(status)  # only now, since a fatal signal would skip the sandbox's clean-up
