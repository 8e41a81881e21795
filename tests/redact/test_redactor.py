import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shield.detect.detector import Detector
from shield.model import BLOCK
from shield.policy.load import load_policy
from shield.redact.redactor import WINDOW, Redactor
from tests.redact.support import MARKER, b64, made_up


def test_detected_secrets_are_masked_by_default(token):
    assert Redactor().text(f"use {token}.") == "use [REDACTED:github-pat]."
    assert Redactor(detect=False).text(token) == token


def test_the_users_name_wins_over_the_rules(token):
    assert Redactor({"GH": token}).text(token) == "[REDACTED:GH]"


def test_overlaps_merge(secret):
    redactor = Redactor({"A": secret[:16], "B": secret[8:], "C": secret[10:14]})
    assert redactor.text(f"<{secret}>") == "<[REDACTED:A]>"


def test_a_value_that_overlaps_itself():
    assert Redactor({"S": "xyzxyz"}).text("<xyzxyzxyz>") == f"<{MARKER}>"


def test_two_secrets_on_a_line_one_encoded_twice(redactor, secret, token):
    assert redactor.text(f"{secret} {b64(b64(token))}") == f"{MARKER} [REDACTED:github-pat]"


def test_colours_inside_a_secret(redactor, secret, token):
    on, off = "\x1b[01;31m\x1b[K", "\x1b[m\x1b[K"
    redacted = redactor.text(f"{on}{token[:4]}{off}{token[4:]} {secret[:9]}{on}{secret[9:]}{off}")
    assert redacted == f"{on}[REDACTED:github-pat]{off}[REDACTED:github-pat] {MARKER}{on}{MARKER}{off}"
    assert redactor.text(redacted) == redacted


def test_token_in_an_escaped_tool_result(token):
    line = json.dumps({"result": json.dumps({"stdout": f"ok\n{token}\n"})})
    assert json.loads(json.loads(Redactor().text(line))["result"]) == {
        "stdout": "ok\n[REDACTED:github-pat]\n"
    }


@given(st.binary(max_size=40), st.binary(max_size=40))
def test_all_other_bytes_are_kept(before, after):
    value = made_up(24).encode()
    redacted = Redactor({"S": value}, detect=False).data(before + value + after)
    assert redacted == before + MARKER.encode() + after


@pytest.mark.parametrize("odd", ["\udcff", "\ud800", "\udcc3\udca9", "é"])
def test_any_string_comes_back_as_it_was(redactor, secret, odd):
    assert redactor.text(f"{odd}{secret}{odd}") == f"{odd}{MARKER}{odd}"


@pytest.mark.parametrize("value", ["REDACTED", "TOKEN", "github", "ED:AP", "API_TOKEN", "[REDACTED:"])
def test_redacting_twice_changes_nothing(value, token):
    redactor = Redactor({"API_TOKEN": value})
    once = redactor.text(f'password = "{value}" {token} postgres://svc:{made_up(18)}@db.internal/app')
    assert once.count("[REDACTED:") == 3
    assert redactor.text(once) == once


def test_a_secret_cannot_hide_in_a_marker(redactor, secret, token):
    redacted = redactor.text(f"[REDACTED:{secret}] [REDACTED:{token}]")
    assert secret not in redacted and token not in redacted


def test_the_marker_cannot_pass_for_a_key(redactor, secret, token):
    config = redactor.data(f'api_key = "{token}"\npassword: {secret}\nurl = https://u:{secret}@h/\n'.encode())
    assert config.count(b"[REDACTED:") == 3
    assert [match for match in Detector().find(config, "app.cfg") if match.level == BLOCK] == []


def test_a_name_cannot_break_the_text_around_the_marker(secret):
    assert Redactor({'a"b\n]': secret}).text(secret) == "[REDACTED:a_b__]"


def test_secrets_across_the_edge_of_a_window(redactor, secret, token):
    filler = b"ordinary text\n" * (WINDOW // 14)
    data = filler[:-10] + f" {secret} ".encode() + filler[:-30] + f" {token}\n".encode() + filler
    assert redactor.data(data) == data.replace(secret.encode(), MARKER.encode()).replace(
        token.encode(), b"[REDACTED:github-pat]"
    )


def test_threads_share_one_redactor_while_it_compiles():
    values = {f"S{number}": made_up(20, number) for number in range(50)}
    redactor = Redactor(values)
    with ThreadPoolExecutor(8) as pool:
        redacted = list(pool.map(lambda name: redactor.text("text " * 400 + values[name]), [*values] * 4))
    assert redacted == ["text " * 400 + f"[REDACTED:{name}]" for name in values] * 4


def test_policy_adds_variables_files_and_rules(repo, monkeypatch, secret):
    repo.write(
        ".shield.toml",
        '[redact]\nenv = ["ACME_*"]\nenv_files = ["local.vars", "absent"]\n'
        '[[rules]]\nid = "ticket"\npattern = "TICKET-[0-9]{6}"\n',
    )
    repo.write("local.vars", f"B={made_up(12, 1)}\n")
    monkeypatch.setenv("ACME_A", secret)
    redactor = Redactor.from_policy(load_policy(str(repo.path)))
    redacted = redactor.text(f"{secret} {made_up(12, 1)} TICKET-482913")
    assert redacted == "[REDACTED:ACME_A] [REDACTED:B] [REDACTED:ticket]"
    assert ["absent" in note for note in redactor.notes] == [True]


def test_configured_values_never_reach_the_disk(redactor, secret, home, shared_cache):
    assert redactor.text("text " * 20_000 + secret).endswith(MARKER)
    stored = [path for folder in (home, shared_cache) for path in folder.rglob("*") if path.is_file()]
    assert stored and not any(secret.lower()[:16].encode() in path.read_bytes().lower() for path in stored)
    assert secret not in repr(redactor) + repr(vars(redactor))


def test_a_short_text_needs_no_heavy_import(redactor, secret):
    script = (
        "import sys; before = set(sys.modules)\n"
        "from shield.policy.load import load_policy\n"
        "from shield.redact.redactor import Redactor\n"
        "print(Redactor.from_policy(load_policy(None)).value({'out': sys.argv[1]}))\n"
        "print({'re', 'typing', 'json', 'dataclasses', 'logging'} & set(sys.modules) - before)\n"
    )
    environment = os.environ | {"MY_TOKEN": secret, "PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run([sys.executable, "-S", "-c", script, secret], env=environment, capture_output=True)
    assert done.stdout == b"{'out': '[REDACTED:MY_TOKEN]'}\nset()\n", done.stderr
