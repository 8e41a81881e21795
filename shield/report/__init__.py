"""Verdicts as text for people, agents and machines."""
