"""Finding the three policy layers and turning them into one Policy."""

from __future__ import annotations

import os

from shield import cache, places
from shield.errors import PolicyError
from shield.files import read_if_present
from shield.policy.schema import Policy
from shield.policy.settings import ORGANISATION, REPOSITORY, USER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # A layer's name, the name of its file for messages, and the file's content.
    Source = tuple[str, str, bytes]


def load_policy(root: str | None) -> Policy:
    """The policy in force in a work tree, or outside any if `root` is None."""
    if root is None:
        return policy_with(None)
    path = os.path.join(root, places.REPOSITORY_POLICY)
    return policy_with(read_settings_file(path), path)


def policy_with(repository_layer: bytes | None, name: str = places.REPOSITORY_POLICY) -> Policy:
    """The organisation's and the user's policy, above a repository layer with the given content."""
    paths = {ORGANISATION: places.organisation_policy_path(), USER: places.user_policy_path()}
    layers = [(layer, path, read_settings_file(path)) for layer, path in paths.items()]
    layers.append((REPOSITORY, name, repository_layer))
    return _policy_of(layers)


def organisation_policy() -> Policy:
    """The organisation's layer alone, which still holds when a lower one is broken."""
    path = places.organisation_policy_path()
    return _policy_of([(ORGANISATION, path, read_settings_file(path))])


def _policy_of(layers: list[tuple[str, str, bytes | None]]) -> Policy:
    sources = [(layer, path, data) for layer, path, data in layers if data is not None]
    if not sources:
        return Policy()
    folder = os.path.dirname(__file__)
    key = cache.stamp(*(os.path.join(folder, file) for file in ("schema.py", "gate_schema.py"))) + repr(
        sources
    )
    return Policy(cache.cached(cache.slot("policy", key), key, lambda: _build(sources)))


def tighten(policy: Policy, untrusted: Policy) -> Policy:
    """Add the rules and paths of a repository policy that may not loosen anything."""
    known = {(rule.id, rule.pattern) for rule in policy.rules}
    policy.rules += [rule for rule in untrusted.rules if (rule.id, rule.pattern) not in known]
    for layer, patterns in untrusted.by_layer("scan.sensitive_paths"):
        if layer == REPOSITORY:
            policy.sensitive_paths.append((layer, patterns))
    return policy


def read_settings_file(path: str) -> bytes | None:
    """A policy's or allowlist's content. One that is there but cannot be read is an error, never ignored."""
    if not os.path.isfile(path) and os.path.lexists(path):
        raise PolicyError(f"{path}: not a regular file")
    try:
        return read_if_present(path)
    except OSError as error:
        raise PolicyError(f"{path}: {error.strerror}") from None


def _build(sources: list[Source]) -> dict[str, Any]:
    from shield.policy.merge import merge_layers
    from shield.policy.parse import parse_policy

    merged = merge_layers([(layer, parse_policy(data, path, layer)) for layer, path, data in sources])
    return merged | {"files": {layer: path for layer, path, _ in sources}}
