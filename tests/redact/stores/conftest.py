import pytest

from shield.redact.stores.walk import redact_in_place


@pytest.fixture
def rewrite(redactor):
    """Redacts one file in place, and gives its outcome."""

    def run(path, dry_run=False, using=redactor):
        (outcome,) = redact_in_place(using, [str(path)], dry_run)
        return outcome

    return run
