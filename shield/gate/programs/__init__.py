"""Analysers for the programs that `rules/commands/` cannot describe with data alone."""
