"""An allowlist gives a PolicyError, or entries that grant the same once they are written out again."""

from shield.errors import PolicyError
from shield.policy.allowlist import parse_allowlist

SEEDS = [
    b"# shield allowlist, version 1\n# note\n0123456789abcdef expires=2030-01-02 why  # rule in path\r\n"
]


def check(data):
    try:
        entries = parse_allowlist(data).values()
    except PolicyError:
        return
    again = parse_allowlist(b"# x\n" + "\n".join(map(str, entries)).encode(errors="replace"))
    assert [entry.grant for entry in again.values()] == [entry.grant for entry in entries]
