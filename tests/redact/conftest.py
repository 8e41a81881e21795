import pytest

from shield.redact.redactor import Redactor
from tests.redact.support import made_up


@pytest.fixture
def secret():
    """A value that only configuration marks as secret."""
    return made_up(24)


@pytest.fixture
def redactor(secret):
    return Redactor({"S": secret})
