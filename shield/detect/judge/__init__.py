"""The learned judge: credentials that have no fixed format."""
