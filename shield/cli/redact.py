"""`shield redact`: a filter, or a rewrite of stored files."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import click

from shield.errors import CLEAN, FAILED
from shield.redact.commands import filter_files, make_redactor
from shield.redact.redactor import Redactor
from shield.terminal import complain, printable, write

if TYPE_CHECKING:
    from shield.redact.stores.outcome import Outcome

F = TypeVar("F", bound=Callable[..., object])


def secret_options(function: F) -> F:
    """The options that `redact` and `run` share."""
    for option in (
        click.option("--no-detect", is_flag=True, help="Mask configured secrets only."),
        click.option(
            "--env-file", "env_files", multiple=True, metavar="FILE", help="Mask a .env file's values."
        ),
        click.option(
            "--env", multiple=True, metavar="NAME", help="Mask a variable's value; NAME may be a glob."
        ),
    ):
        function = option(function)
    return function


@click.command("redact")
@click.argument("paths", nargs=-1, metavar="[FILE]...", type=click.Path(readable=False, allow_dash=True))
@secret_options
@click.option("--in-place", is_flag=True, help="Rewrite files and folders: text, JSON, JSON Lines, SQLite.")
@click.option(
    "--transcripts", is_flag=True, help="Add the transcripts of Claude Code, Codex, Gemini CLI and Droid."
)
@click.option("--dry-run", is_flag=True, help="Say what --in-place would mask, and change nothing.")
def command(
    paths: tuple[str, ...],
    env: tuple[str, ...],
    env_files: tuple[str, ...],
    no_detect: bool,
    in_place: bool,
    transcripts: bool,
    dry_run: bool,
) -> int:
    """Mask secrets in standard input or in files.

    Masks whatever would block a commit, the values of secret-named variables, and those you name.
    Exits 2 if a file could not be read or rewritten safely.

    \b
    Examples:
      make deploy 2>&1 | shield redact --env DATABASE_URL
      shield redact --env-file .env build.log > shareable.log
      shield redact --in-place checkpoints/ state.sqlite
      shield redact --in-place --transcripts --dry-run
    """
    in_place = in_place or dry_run
    if transcripts and not in_place:
        raise click.UsageError("--transcripts needs --in-place or --dry-run.")
    if in_place and ("-" in paths or not (paths or transcripts)):
        raise click.UsageError("--in-place and --dry-run need files, folders or --transcripts.")
    redactor = make_redactor(env, env_files, detect=not no_detect)
    if in_place:
        return _rewrite(redactor, list(paths), transcripts, dry_run)
    return filter_files(redactor, paths)


def _rewrite(redactor: Redactor, paths: list[str], transcripts: bool, dry_run: bool) -> int:
    from shield.redact.stores.transcripts import transcript_paths
    from shield.redact.stores.walk import redact_in_place

    if transcripts:
        paths += transcript_paths()
    checked = changed = failed = 0
    for outcome in redact_in_place(redactor, paths, dry_run):
        _report(redactor, outcome, dry_run)
        checked += 1
        changed += bool(outcome.masked)
        failed += bool(outcome.problem)
    summary = f"{checked} checked, {changed} {'to redact' if dry_run else 'redacted'}"
    write(sys.stdout, f"{summary}, {failed} not made safe\n" if failed else f"{summary}\n")
    return FAILED if failed else CLEAN


def _report(redactor: Redactor, outcome: Outcome, dry_run: bool) -> None:
    def line(text: str) -> str:
        return printable(redactor.text(f"{outcome.path}: {text}"))

    if outcome.masked:
        counts = ", ".join(f"{name} ({count})" for name, count in sorted(outcome.masked.items()))
        write(sys.stdout, line(f"{'would mask' if dry_run else 'masked'} {counts}") + "\n")
    if outcome.note:
        write(sys.stdout, line(outcome.note) + "\n")
    if outcome.problem:
        complain(f"error: {line(outcome.problem)}")
