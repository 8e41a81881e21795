"""What is denied in every mode. Each check raises a Refusal."""
