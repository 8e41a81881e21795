"""`shield gate RUNTIME`: answers one hook call, and denies it if anything at all goes wrong."""

from __future__ import annotations

import gc
import os
import sys

from shield import audit, leanjson
from shield.errors import CLEAN, FAILED, ShieldError, explain
from shield.gate.adapters import deadline
from shield.gate.adapters.base import AFTER, BEFORE
from shield.gate.adapters.registry import NAMES, adapter_class, adapter_for
from shield.gate.call import ASK, DENY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.adapters.base import Adapter, Reply
    from shield.gate.adapters.fields import Fields

# Together these stay under 30 s, the shortest time-out that a runtime has by default.
INPUT_SECONDS = 4.0
DEADLINE_SECONDS = 25.0
MAX_INPUT_BYTES = 32 << 20

# Imports and cached tables allocate much and leave no garbage.
_ALLOCATIONS_PER_COLLECTION = 100_000
_USAGE = f"usage: shield gate {'|'.join(NAMES)} [--workspace FOLDER] [--deadline SECONDS]"
# Keys that say what shape an output has. A runtime uses the original if they change.
_SHAPE_KEYS = ("type", "mode")


def main(args: list[str]) -> int:
    if not args or args[0] not in NAMES:
        raise ShieldError(_USAGE)
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    adapter = adapter_class(args[0])({})
    try:
        workspace, seconds = _options(args[1:])
        adapter = adapter_for(args[0], _payload(min(seconds, INPUT_SECONDS)))
        _print(deadline.within(seconds, lambda: _answer(adapter, args[0], workspace)))
    except BaseException as error:
        return _fail(adapter, explain(error))
    return CLEAN


def _options(words: list[str]) -> tuple[str | None, float]:
    """Parsed by hand, because importing a parser would double the hook's time."""
    words = [part for word in words for part in (word.split("=", 1) if word.startswith("--") else [word])]
    try:
        given = dict(zip(words[::2], words[1::2], strict=True))
        seconds = float(given.pop("--deadline", DEADLINE_SECONDS))
    except ValueError:
        raise ShieldError(_USAGE) from None
    workspace = given.pop("--workspace", None)
    if given or not 0 < seconds <= 3600:
        raise ShieldError(_USAGE)
    return workspace and os.path.abspath(workspace), seconds


def _payload(seconds: float) -> Fields:
    data = deadline.read_input(seconds, MAX_INPUT_BYTES)
    if len(data) > MAX_INPUT_BYTES:
        raise ShieldError(f"the hook's input is larger than {MAX_INPUT_BYTES >> 20} MB")
    if not data.strip():
        raise ShieldError("the hook's input is empty")
    try:
        payload = leanjson.loads(data.decode().removeprefix("\ufeff"))
    except RecursionError:
        raise ShieldError("the hook's input is nested too deeply") from None
    except ValueError:
        raise ShieldError("the hook's input is not JSON in UTF-8") from None
    if not isinstance(payload, dict):
        raise ShieldError("the hook's input is not a JSON object")
    return payload


def _answer(adapter: Adapter, origin: str, workspace: str | None) -> Reply:
    try:
        if adapter.moment() == BEFORE:
            return _before(adapter, origin, workspace)
        if adapter.moment() == AFTER:
            return _after(adapter, workspace)
    except RecursionError:
        raise ShieldError("the hook's input is nested too deeply") from None
    return adapter.silence()


def _before(adapter: Adapter, origin: str, workspace: str | None) -> Reply:
    call = adapter.call()
    from shield.gate.core import Gate  # in the child process, so that a broken library is a denial too

    call.workspace, call.origin = workspace or call.workspace, origin
    decision = Gate().decide(call)
    if decision.action == ASK and not adapter.can_ask():
        return adapter.verdict(DENY, f"{decision.reason} Wait for that, then make the same call again.")
    return adapter.verdict(decision.action, decision.reason)


def _after(adapter: Adapter, workspace: str | None) -> Reply:
    from shield.gate import memory
    from shield.git.repository import find_root
    from shield.policy.load import load_policy
    from shield.redact.redactor import Redactor

    workspace = workspace or adapter.workspace()
    if adapter.can_ask():
        try:
            call = adapter.call()
        except ShieldError:
            pass  # a call that cannot be read was never asked about
        else:
            memory.note_ran(call)
    if not (output := adapter.output()):
        return adapter.silence()
    folder = workspace or adapter.cwd()
    root = find_root(folder) or folder
    redacted = Redactor.from_policy(load_policy(root), root).value(output)
    if redacted == output:
        return adapter.silence()
    audit.record("redaction", runtime=adapter.name, session=adapter.session(), repository=root)
    return adapter.replacement(redacted)


def _fail(adapter: Adapter, cause: str) -> int:
    """Deny in every way that a runtime understands: by its JSON, on standard error, and by exit 2."""
    from shield.terminal import complain

    audit.record("decision", decision=DENY, cause="error", runtime=adapter.name, reason=cause)
    if adapter.moment() == AFTER:
        reason = f"Shield could not check this output for secrets, so it is withheld: {cause}."
        output = adapter.output()
        _print(adapter.replacement(_withheld(output, reason)) if output else adapter.silence())
        complain(reason)
        return CLEAN  # runtimes read a replacement only after exit 0
    reason = (
        f"Shield could not check this call, so it is denied: {cause}. "
        "If that is not about the call itself, ask a person to run `shield doctor`."
    )
    _print(adapter.verdict(DENY, reason))
    complain(reason)
    return FAILED


def _withheld(output: object, notice: str, depth: int = 8) -> object:
    """The output's shape, with none of its text."""
    if isinstance(output, str) or depth == 0:
        return output and notice
    if isinstance(output, list):
        return [_withheld(item, notice, depth - 1) for item in output[:1]]
    if isinstance(output, dict):
        return {
            key: item if key in _SHAPE_KEYS else _withheld(item, notice, depth - 1)
            for key, item in output.items()
        }
    return output


def _print(reply: Reply) -> None:
    if reply is not None:
        sys.stdout.write(leanjson.dumps(reply) + "\n")
