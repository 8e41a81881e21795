import subprocess
import sys

import shield


def test_positions_are_in_the_callers_units(token):
    text = f"é密\n\n🔑 {token}\n{token}"
    for given, secret in ((text, token), (text.encode(), token.encode())):
        found = shield.scan_text(given)
        assert [(hit.rule, hit.level, hit.line) for hit in found] == [
            ("github-pat", "block", n) for n in (3, 4)
        ]
        assert [given[hit.start : hit.end] for hit in found] == [secret, secret]
        assert token not in repr(found)


def test_every_public_name_loads_and_none_before_it_is_used():
    assert all(getattr(shield, name) for name in shield.__all__)
    script = "import sys, shield; print([name for name in sys.modules if name.startswith('shield.')])"
    assert subprocess.check_output([sys.executable, "-c", script]) == b"[]\n"
