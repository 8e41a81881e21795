import os
import signal
import time

import pytest

from shield.errors import ShieldError
from shield.gate.adapters import deadline

pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")


def test_a_result_comes_back_however_large():
    assert deadline.within(30, lambda: {"a": "x" * 10**6}) == {"a": "x" * 10**6}


def test_a_stall_in_native_code_is_cut_off():
    with pytest.raises(ShieldError, match=r"deadline of 0\.2 s"):
        deadline.within(0.2, lambda: sum(range(10**15)))


def test_a_killed_check_is_a_failure():
    with pytest.raises(ShieldError, match="crashed"):
        deadline.within(30, lambda: os.kill(os.getpid(), signal.SIGKILL))


def test_an_errors_own_text_is_not_passed_on(token):
    with pytest.raises(ShieldError, match="ValueError") as raised:
        deadline.within(30, lambda: int(token))
    assert token[:12] not in str(raised.value)


def test_without_fork_a_thread_keeps_the_deadline(monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    assert deadline.within(30, lambda: 1) == 1
    with pytest.raises(ShieldError, match="deadline"):
        deadline.within(0.05, lambda: time.sleep(1))
