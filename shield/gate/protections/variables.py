"""Which environment variables hold secrets."""

from __future__ import annotations

import os

from shield.gate import marks, paths
from shield.redact.names import is_secret_name, is_trivial

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.scene import Scene

# Shorter values are not worth loading the detector for.
_MIN_TOKEN_LENGTH = 16


def is_secret(scene: Scene, name: str, value: str | None) -> bool:
    """`value` is None for a variable that Shield cannot see, which the agent's shell may still have."""
    if any(paths.wildcard(pattern, name) for pattern in scene.policy.redact.env):
        return value != ""
    if value is None:
        return name.isupper() and is_secret_name(name)
    if os.path.isabs(value) and os.path.exists(os.sep + value.split(os.sep)[1]):
        return False
    if is_secret_name(name):
        return not is_trivial(marks.encode(value))
    return len(value) >= _MIN_TOKEN_LENGTH and bool(scene.secrets(f"{name}={value}\n"))
