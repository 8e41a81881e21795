"""`shield scan`: choosing the check, and writing its verdict in the format asked for."""

from __future__ import annotations

import sys

from shield import terminal
from shield.actor import agent_name
from shield.git.repository import Repository

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from shield.model import Verdict

FORMATS = ("text", "json", "jsonl", "sarif", "github", "gitlab")


def plain_command(args: list[str]) -> Callable[[], int] | None:
    """The work of an everyday command line. None for any other, and for a wrong one."""
    paths: list[str] = []
    options: dict[str, list[str]] = {"--range": [], "--format": ["text"]}
    words = iter(args)
    for word in words:
        if word in options and (value := next(words, "").strip()):
            options[word].append(value)
        elif word.startswith("-") and word != "-":
            return None
        else:
            paths.append(word)
    ranges, form = options["--range"], options["--format"][-1]
    return None if form not in FORMATS or (paths and ranges) else lambda: scan(paths, ranges, form)


def scan(
    paths: Sequence[str] = (),
    ranges: Sequence[str] = (),
    form: str = "text",
    output: str | None = None,
    exceptions: str = "pushed",
    no_ignore: bool = False,
) -> int:
    agent = agent_name()
    if paths:
        from shield.guard.files import check_files

        verdict = check_files(paths, agent, no_ignore)
    elif ranges:
        from shield.guard.ranges import check_range

        repo = Repository.open()
        verdict = check_range(repo, [word for text in ranges for word in text.split()], agent, exceptions)
        if verdict.excused:
            _record_exceptions(repo, verdict)
    else:
        from shield.guard.commit import check_commit

        verdict = check_commit(Repository.open(), agent)
    _write(verdict, form, output)
    return verdict.exit_code


def _record_exceptions(repo: Repository, verdict: Verdict) -> None:
    """In CI the job's output is the log that lasts, so name each exception there too."""
    from shield.guard.trail import record_exceptions

    record_exceptions(repo.root, verdict)
    verdict.notes += [f"excused by {why}: {f.path} [{f.rule}] {f.fingerprint}" for f, why in verdict.excused]


def _write(verdict: Verdict, form: str, output: str | None) -> None:
    if output:
        with open(output, "wb") as file:  # not replaced: it may be a pipe or /dev/stdout
            file.write(_render(verdict, form, colour=False).encode("utf-8", "backslashreplace"))
        terminal.write(sys.stderr, _render(verdict, "text", terminal.wants_colour(sys.stderr)))
        return
    terminal.write(sys.stdout, _render(verdict, form, terminal.wants_colour(sys.stdout)))
    if form not in ("text", "github"):  # those hold the notes
        for note in verdict.notes:
            terminal.complain(note)


def _render(verdict: Verdict, form: str, colour: bool) -> str:
    if form == "text":
        from shield.report.text import render

        return render(verdict, colour, complete=True)
    if form == "jsonl":
        from shield.report.json import render_lines

        return render_lines(verdict)
    from importlib import import_module

    return str(import_module(f"shield.report.{form}").render(verdict))
