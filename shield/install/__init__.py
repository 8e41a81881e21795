"""Putting the guard in place, taking it out, and proving that it is live."""
