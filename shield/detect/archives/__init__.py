"""Streaming readers for archives: nothing is written to disk, and memory stays flat."""
