"""Masking secrets in text, streams, objects and stored files."""
