"""Whatever the text, each value that the judge reads lies inside it, and can be described and scored."""

import functools

from shield.cache import load_data
from shield.detect.engine import Engine, compile_patterns
from shield.detect.judge.readers import find_candidates
from shield.detect.judge.verdict import judge

_PIECES = (
    b"password|api_key|key|token|Bearer |Basic |--password |mysql -p|login(|value|"
    b'=|: |:-|%3D|"|\'|\\"|&quot;|>|</|${|{|}|,|&|;|\n| |://|:|@|@tcp(|'
    b"0x1f, |%|\\x|====|a1B2|zQ9x|Og==|\xff|echo |<key>|key = {|-3, |??|$|aB3dE9fG1hJ7k"
)
FRAGMENTS = [*_PIECES.split(b"|"), b" | chpasswd"]
SEEDS = [
    b"".join(FRAGMENTS),
    *(
        start + b"a1B2" * 4 + end
        for start, end in [(b'password = "', b'"'), (b"sql://u:", b"@h"), (b"Basic ", b"")]
    ),
    b"key = {" + b"0x1f, " * 9,
]


@functools.cache
def engine():
    patterns = load_data("triggers/judge.toml")["patterns"]
    return Engine(compile_patterns([pattern.encode() for pattern in patterns]))


def check(data):
    hits = engine().hits(data)
    for candidate in find_candidates(data, hits, in_code=False):
        assert 0 <= candidate.start < candidate.end <= len(data)
        assert data[candidate.start : candidate.end] == candidate.value
        assert candidate.form == "bytes" or b"\n" not in candidate.value
    assert all(match.why for match in judge(data, "", hits))
