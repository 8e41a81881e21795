"""`shield scan`."""

import click

from shield.guard.scan import FORMATS, scan
from shield.policy.schema import INCOMING


@click.command("scan")
@click.argument("paths", nargs=-1, type=click.Path(allow_dash=True, readable=False))
@click.option(
    "--range", "ranges", metavar="REVS", multiple=True, help="Scan these commits, messages included."
)
@click.option("--format", "form", type=click.Choice(FORMATS), default="text", show_default=True)
@click.option(
    "--output", type=click.Path(dir_okay=False), help="Write the report here, and the text to stderr."
)
@click.option(
    "--exceptions",
    type=click.Choice(INCOMING),
    help="With --range: honour the scanned commits' exceptions (default), only its base's, or none.",
)
@click.option("--no-ignore", is_flag=True, help="In folders, also read what .gitignore and the policy skip.")
def command(
    paths: tuple[str, ...],
    ranges: tuple[str, ...],
    form: str,
    output: str | None,
    exceptions: str | None,
    no_ignore: bool,
) -> int:
    """Scan the staged change, a range of commits, or whole files.

    Exit codes: 0 nothing blocks, 1 blocked, 2 could not check.

    \b
    Examples:
      shield scan                            lines that the index adds
      shield scan --range origin/main..HEAD  each commit of a branch
      shield scan --range HEAD               the whole history
      shield scan src/ config.yml            whole files and folders
      make 2>&1 | shield scan - --format jsonl
    """
    if paths and ranges:
        raise click.UsageError("give paths or --range, not both")
    if not all(text.strip() for text in ranges):
        raise click.UsageError("--range is empty")
    if exceptions and not ranges:
        raise click.UsageError("--exceptions goes with --range")
    return scan(paths, ranges, form, output, exceptions or INCOMING[0], no_ignore)
