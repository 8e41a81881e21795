"""A secret guard for repositories that coding agents work in."""
