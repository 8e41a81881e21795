"""One adapter per agent runtime: its hook payloads in, its replies out."""
