"""Secrets that are written in base64, hex or escapes."""
