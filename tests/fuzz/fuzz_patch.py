"""The patch reader: it gives changes to named files, or refuses."""

from shield.errors import ShieldError
from shield.gate.adapters.patch import parse_patch


def check(data: bytes) -> None:
    body = data.decode("utf-8", "replace")
    for patch in (body, f"*** Begin Patch\n*** Update File: a\n{body}"):
        try:
            changes = parse_patch(patch)
        except ShieldError:
            continue
        assert changes and all(change.path and change.path in patch for change in changes)
        assert all(old != new for change in changes for old, new in change.edits)
