"""Offline checks of a matched value: its structure, its checksum and what surrounds it."""
