"""`shield doctor`."""

import json
from dataclasses import asdict

import click

from shield.errors import BLOCKED, CLEAN, NotARepository
from shield.git.repository import Repository
from shield.install.doctor import examine
from shield.terminal import printable


@click.command("doctor")
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
@click.option("--json", "form", flag_value="json", help="Short for --format json.")
def command(form: str) -> int:
    """Prove that the guard is live.

    Runs the hooks on a planted token, and checks policy and gates. Exits with 1 if a check fails.

    \b
    Examples:
      shield doctor
      shield doctor --format json   for fleet checks
    """
    try:
        repo = Repository.open()
    except NotARepository:
        repo = None
    checks = examine(repo)
    ok = all(check.ok for check in checks)
    if form == "json":
        rows = [asdict(check) | ({"mend": ""} if check.ok else {}) for check in checks]
        click.echo(
            json.dumps({"version": 1, "ok": ok, "repository": repo and repo.root, "checks": rows}, indent=1)
        )
    else:
        for check in checks:
            mark = click.style("ok  ", fg="green") if check.ok else click.style("FAIL", fg="red", bold=True)
            click.echo(f"{mark} {printable(f'{check.name}: {check.detail}')}")
            if not check.ok:
                click.echo(printable(f"     mend: {check.mend}"))
    return CLEAN if ok else BLOCKED
