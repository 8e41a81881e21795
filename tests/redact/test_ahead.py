import os
import signal

import pytest

from shield import Redactor
from shield.redact.ahead import Workers


@pytest.mark.parametrize("killed_at", [None, 1, 20])
def test_workers_change_nothing_even_if_they_die(make_token, killed_at):
    secret = make_token()[4:]
    redactor = Redactor({"S": secret}, environ={})
    text = "".join(f"line {n} {make_token() if n % 7 else secret}\n" for n in range(600)).encode()
    stream, workers = redactor.stream(), Workers(redactor)

    def chunks():
        for number, start in enumerate(range(0, len(text), 777)):
            if number == killed_at:
                os.kill(workers._workers[0].pid, signal.SIGKILL)
            yield text[start : start + 777]

    output = b"".join(stream.feed_all(chunks(), workers)) + stream.close()
    workers.close()
    assert output == redactor.data(text) and output.count(b"[REDACTED:") == 600
