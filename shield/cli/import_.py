"""`shield import`."""

import click

from shield import places
from shield.git.repository import Repository
from shield.migrate.importer import import_files
from shield.terminal import printable


@click.command("import")
@click.argument("files", nargs=-1, type=click.Path(readable=False))
@click.option("--dry-run", is_flag=True, help="Say what would be imported, and write nothing.")
def command(files: tuple[str, ...], dry_run: bool) -> None:
    """Adopt the settings of gitleaks or detect-secrets. Only a person can.

    Rules and allowlists go to .shield.toml, and ignored findings to .shield/allowlist.
    The source files stay as they are.

    \b
    Examples:
      shield import                    .gitleaks.toml, .gitleaksignore and .secrets.baseline
      shield import ci/gitleaks.toml
      shield import --dry-run
    """
    outcome = import_files(Repository.open(), files, dry_run)
    verb = "Would add" if dry_run else "Added"
    click.echo(printable(f"Read {', '.join(outcome.sources)}."))
    if outcome.added:
        counts = ", ".join(f"{count} {noun}{'s' * (count != 1)}" for noun, count in outcome.added.items())
        click.echo(f"{verb} {counts} to {places.REPOSITORY_POLICY}.")
    if outcome.entries:
        click.echo(
            f"{verb} {outcome.entries} entr{'y' if outcome.entries == 1 else 'ies'} to {places.ALLOWLIST}."
        )
    if not outcome.added and not outcome.entries:
        click.echo("There is nothing new to add.")
    elif not dry_run:
        click.echo("Review the change and commit it. `shield scan .` shows what is still found.")
    if outcome.left:
        click.echo("\nNot carried over:")
        for line in outcome.left:
            click.echo(printable(f"  {line}"))
