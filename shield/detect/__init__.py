"""Text in, matches out."""
