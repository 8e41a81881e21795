"""`shield allow`."""

from datetime import date

import click

from shield import places
from shield.actor import require_person
from shield.git.repository import Repository
from shield.guard import granting
from shield.guard.survey import Survey
from shield.model import GUARD_CHANGE
from shield.policy.allowlist import parse_date
from shield.policy.fingerprint import is_fingerprint
from shield.terminal import printable


@click.command("allow")
@click.argument("fingerprints", nargs=-1, metavar="FINGERPRINT...")
@click.option("--reason", required=True, help="Why this is no secret. It is committed with the entry.")
@click.option("--expires", type=parse_date, metavar="YYYY-MM-DD", help="The last day on which it counts.")
@click.option(
    "--all", "everything", is_flag=True, help="Accept all that tracked files and the history hold now."
)
def command(fingerprints: tuple[str, ...], reason: str, expires: date | None, everything: bool) -> None:
    """Accept a finding. Only a person can.

    \b
    Examples:
      shield allow 3f9c0a1b7d2e5c44 --reason "key of the local test server"
      shield allow 3f9c0a1b7d2e5c44 --reason "until the move" --expires 2030-06-30
      shield allow --all --reason "present when Shield was adopted"
    """
    require_person("allow a finding")
    fingerprints = tuple(text.strip().lower() for text in fingerprints)
    if bool(fingerprints) == everything:
        raise click.UsageError("give a fingerprint or --all")
    if not all(map(is_fingerprint, fingerprints)):
        raise click.UsageError("that is not a fingerprint; Shield prints one with each finding")
    if not reason.strip():
        raise click.UsageError("--reason is empty")
    if expires and expires < date.today():
        raise click.UsageError(f"--expires {expires} is in the past")
    repo = Repository.open()
    survey = Survey(repo)
    written = 0
    if everything:
        written = granting.allow(repo, survey.existing_findings(), reason, expires)
        click.echo(f"Accepted {written} existing finding{'s' * (written != 1)}.")
    for fingerprint in fingerprints:
        finding = survey.allow(fingerprint, reason, expires)
        written += finding.rule != GUARD_CHANGE
        click.echo(printable(f"Accepted {finding.rule} in {finding.path}."))
    if written:
        click.echo(f"Commit {places.ALLOWLIST_FOLDER}/ so that other clones, CI and the server know of it.")
