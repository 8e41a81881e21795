"""The operating system's sandbox, behind `shield run --sandbox`."""

from shield.gate.sandbox.bubblewrap import confined

__all__ = ["confined"]
