"""Training of the judge: `python -m training --help`."""
