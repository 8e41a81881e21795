"""Repository in, changed content out."""
