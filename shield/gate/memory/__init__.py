"""What the gate remembers between calls."""

from shield.gate.memory.settling import note_ran, settle

__all__ = ["note_ran", "settle"]
