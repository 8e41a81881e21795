"""Shield's own command line."""

from __future__ import annotations

from shield.gate import marks
from shield.gate.call import UNKNOWN
from shield.gate.programs.git_settings import refuse_moved_settings
from shield.gate.refusals import people_only
from shield.gate.shell import dispatch, specs
from shield.gate.shell.stream import Stream, unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.shell.command import Command


def shield(command: Command) -> Stream:
    refuse_moved_settings(command.shell, "shield")
    if not command.args.rest:
        return command.output()
    name = command.args.rest[0]
    if not marks.is_known(name):
        raise people_only("A shield command that is not spelled out")
    if child := specs.lookup(f"shield {name}"):
        return dispatch.run_subcommand(command, child)
    command.part.raise_to(UNKNOWN)
    return unknown()


def run(command: Command) -> Stream:
    """Secret variables are masked in what `shield run` prints; a sensitive file's other lines are not."""
    if not command.args.rest:
        return command.output()
    output = dispatch.run_command(command.shell.fork(), command.args.rest, command.stdin)
    return output.through(lambda text: marks.known_part(text, marks.UNKNOWN))


def redact(command: Command) -> Stream:
    return command.input().through(lambda text: marks.UNKNOWN)
