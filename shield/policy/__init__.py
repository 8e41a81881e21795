"""Policy layers and the exceptions that people grant."""
