"""Rewriting stored files so that they still load: text, JSON, JSON Lines and SQLite."""
