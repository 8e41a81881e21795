"""Working out what a shell command line would do, without running any of it."""
