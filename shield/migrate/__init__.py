"""Adopting the settings of gitleaks and detect-secrets."""
