"""What waits for a person, and their answer to it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from shield import audit
from shield.actor import require_person
from shield.errors import ShieldError
from shield.gate.memory.settling import grant, person
from shield.gate.memory.store import APPROVED, ASKED, BLOCKS, HALTED, Run, all_runs


@dataclass(frozen=True)
class Request:
    """A call that was asked about, or a run that was told to hand over."""

    run: Run
    entry: str
    details: dict[str, Any]

    @property
    def is_halt(self) -> bool:
        return self.entry == HALTED


def waiting() -> list[Request]:
    return _requests(ASKED, HALTED)


def approve(request_id: str) -> Request:
    """Let one call through for the rest of its run, or let a halted run go on."""
    require_person("approve an agent's call")
    request = _find(request_id, waiting()) or _find(request_id, _requests(APPROVED))
    if request is None:
        raise ShieldError(f"nothing waits under the id {request_id}; `shield approve` lists what does")
    run = request.run
    if request.is_halt:
        run.remove(*run.entries(BLOCKS), HALTED)
        done = not run.has(HALTED)
        if done:
            audit.record("release", **request.details, approved_by=person(), approved_at=audit.timestamp())
    else:
        identity = request.entry.partition("-")[2]
        done = request.entry.startswith(APPROVED) or grant(run, identity, request.details, "command")
    if not done:
        raise ShieldError("the approval could not be stored")
    return request


def revoke(request_id: str) -> Request:
    require_person("withdraw an approval")
    request = _find(request_id, _requests(APPROVED))
    if request is None:
        raise ShieldError(f"no approval has the id {request_id}; `shield log --event approval` lists them")
    request.run.remove(request.entry)
    if request.run.has(request.entry):
        raise ShieldError("the approval could not be removed")
    audit.record("revocation", **request.details, revoked_by=person())
    return request


def _requests(*kinds: str) -> list[Request]:
    found = [
        Request(run, entry, details)
        for run in all_runs()
        for entry in run.entries()
        if entry.startswith(kinds) and (details := run.get(entry))
    ]
    return sorted(found, key=lambda request: str(request.details.get("asked_at")))


def _find(request_id: str, requests: list[Request]) -> Request | None:
    matching = [request for request in requests if request.details.get("request") == request_id.lower()]
    if len(matching) > 1:
        raise ShieldError(f"two different calls have the id {request_id}; run the one you mean by hand")
    return matching[0] if matching else None
