"""A policy file gives a policy or a PolicyError."""

import contextlib

from shield.errors import PolicyError
from shield.policy.merge import merge_layers
from shield.policy.parse import parse_policy
from shield.policy.schema import Policy

SEEDS = [
    b'version = 1\n[scan]\nenforce = "agents"\nsensitive_paths = ["*.dump", "!a/[b]"]\nplugins = "a.py"\n',
    b"[[rules]]\nid = 'a'\npattern = 'a(b+)'\nsecret_group = 1\nentropy = 3.5\nkeywords = ['a']\n",
    b"[exceptions]\npaths = ['a/**']\n[[exceptions.filters]]\nregexes = ['x']\ntarget = 'line'\n",
    b'[gate]\nmode = "plan"\ndeny = ["Bash(rm *)"]\nallowed_hosts = "a.b"\n[gate.steps.a]\ntools = "Read"\n',
]


def check(data):
    with contextlib.suppress(PolicyError):
        layers = [(layer, parse_policy(data, "policy.toml", layer)) for layer in ("user", "repository")]
        assert Policy(merge_layers(layers)).scan.enforce in ("agents", "everyone")
