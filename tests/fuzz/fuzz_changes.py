"""No line that is new escapes the changed spans, and git's raw listing is read whatever a path holds."""

from shield.detect.windows import changed_spans
from shield.git.changes import _parse

SEEDS = [b"one\ntwo\nthree\n\0extra\n\0four"]


def check(data):
    body, inserted, tail = (*data.split(b"\0", 2), b"", b"")[:3]
    old = b"".join(b"%d%s" % (number, body) for number in range(40))
    cut = len(old) * len(tail) // 64
    new = old[:cut] + inserted + old[cut + len(inserted) % 7 * 50 :] + tail
    covered = {line for start, end in changed_spans(old, new) for line in new[start:end].split(b"\n")}
    assert set(new.split(b"\n")) - set(old.split(b"\n")) - {b""} <= covered

    entry = b":100644 100644 %s %s M\0%s\0" % (b"1" * 40, b"2" * 40, body)
    [(commit, changes)] = _parse(b"3" * 40 + b"\0" + entry * 2)
    assert commit == "3" * 40
    assert [change.path.encode("utf-8", "surrogateescape") for change in changes] == [body, body]
