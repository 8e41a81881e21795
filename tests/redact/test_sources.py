import json
import urllib.parse

import pytest

from shield.errors import ShieldError
from shield.redact.redactor import Redactor
from shield.redact.sources import MAX_SIZE, is_secret_name
from tests.redact.support import MARKER, b64, made_up


@pytest.mark.parametrize(
    "name",
    [
        "GITHUB_TOKEN",
        "PGPASSWORD",
        "AWS_SECRET_ACCESS_KEY",
        "apiKey",
        "DB_PASS",
        "MYSQL_PWD",
        "SENTRY_DSN",
        "SLACK_WEBHOOK_URL",
        "SECRET_KEY_BASE",
        "npm_config__authToken",
        "API_KEY_2",
        "VAULT_SECRET_ID",
    ],
)
def test_secret_names(name):
    assert is_secret_name(name)


@pytest.mark.parametrize(
    "name",
    [
        "PATH",
        "PWD",
        "OLDPWD",
        "SSH_AUTH_SOCK",
        "GIT_AUTHOR_NAME",
        "KEYBOARD",
        "MONKEY",
        "TOKEN_FILE",
        "SSH_PUBLIC_KEY",
        "GIT_ASKPASS",
        "TOKENIZERS_PARALLELISM",
        "MAX_TOKENS",
        "GIT_CONFIG_KEY_0",
        "CACHE_KEY",
        "XAUTHORITY",
        "_",
    ],
)
def test_other_names(name):
    assert not is_secret_name(name)


def test_without_configuration_secret_named_variables_are_masked(secret, tmp_path):
    environ = {
        "MY_TOKEN": secret,
        "USE_AUTH": "true",
        "DB_PASSWORD": "changeme",
        "GOOGLE_CREDENTIALS": str(tmp_path),
        "EDITOR": made_up(12, 1),
        "DATABASE_URL": f"postgres://app:{made_up(9, 2)}@db/app",
    }
    redactor = Redactor(environ=environ, detect=False)
    harmless = f"true changeme {tmp_path} {made_up(12, 1)}"
    assert redactor.text(f"{secret} {made_up(9, 2)} {harmless}") == (
        f"[REDACTED:MY_TOKEN] [REDACTED:DATABASE_URL] {harmless}"
    )


@pytest.mark.parametrize("value", ["true", "1234", "....", "a b c", "\udcff\udcfe12", "(.*)+"])
def test_a_named_value_is_masked_whatever_its_characters(value):
    assert Redactor(env=["S"], environ={"S": value}).text(f"< {value} >") == f"< {MARKER} >"


@pytest.mark.parametrize(
    ("pattern", "note"),
    [("SHORT", "too short"), ("EMPTY", "empty"), ("UNSET", "not set"), ("NO_*", "no variable matches")],
)
def test_what_cannot_be_masked_is_said(pattern, note):
    with pytest.warns(UserWarning, match=note):
        redactor = Redactor(env=[pattern], environ={"SHORT": "zq", "EMPTY": ""})
    assert pattern in redactor.notes[0] and "zq" not in redactor.notes[0]


@pytest.mark.parametrize("pattern", ["APP_*", "A?P_*", "*"])
def test_a_glob_skips_plain_settings(pattern, secret):
    redactor = Redactor(env=[pattern], environ={"APP_S": secret, "APP_DEBUG": "true", "APP_PORT": "8080"})
    assert redactor.text(f"{secret} true 8080") == "[REDACTED:APP_S] true 8080"


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_env_files_as_people_save_them(tmp_path, codec, newline):
    a, b, c, d = (made_up(10, seed) for seed in range(4))
    lines = [f"export A={a} # note", "", f'B="{b}', f'{c}"', "DEBUG=true", f"A='{d}'", "E=x${A}x"]
    (tmp_path / "vars").write_bytes(newline.join(lines).encode(codec))
    redactor = Redactor(env_files=[tmp_path / "vars"])
    assert redactor.text(f"{a} true {b}\n{c} {d} x{d}x") == (
        "[REDACTED:A] true [REDACTED:B] [REDACTED:A] [REDACTED:E]"
    )


def test_env_file_values_in_latin_1_and_in_composes_spelling(tmp_path, secret):
    (tmp_path / "vars").write_bytes(b"A=caf\xe9-4711\n" + f"B=x$${secret}\n".encode())
    redactor = Redactor(env_files=[tmp_path / "vars"])
    assert redactor.data(b"caf\xe9-4711 x$" + secret.encode()) == b"[REDACTED:A] [REDACTED:B]"


def test_a_broken_env_file_is_refused_without_quoting_it(tmp_path, secret):
    (tmp_path / "vars").write_text(f'A=fine\n\nB="{secret}\n')
    with pytest.raises(ShieldError, match="vars:3") as caught:
        Redactor(env_files=[tmp_path / "vars"])
    assert secret not in str(caught.value)


def test_bad_arguments(secret):
    with pytest.raises(TypeError, match="not one string"):
        Redactor(secret)
    with pytest.raises(TypeError, match="NoneType"):
        Redactor({"S": None})
    with pytest.raises(ShieldError, match="64 KiB"):
        Redactor({"S": "x" * (MAX_SIZE + 1)})


PART = made_up(10) + "@/" + made_up(8, 1)
TOKEN_PART = made_up(24, 2)


@pytest.mark.parametrize(
    ("value", "part"),
    [
        (f"postgres://svc:{urllib.parse.quote(PART, safe='')}@db.internal:5432/app", PART),
        (f"postgres://svc:{PART[::-1]}@db.internal/app", PART[::-1]),
        (f"redis://:{TOKEN_PART}@db.internal", TOKEN_PART),
        (f"https://{TOKEN_PART}@db.internal/app", TOKEN_PART),
        (f"https://db.internal/hooks/{TOKEN_PART}", TOKEN_PART),
        (f"https://db.internal/app?user=svc&access_token={TOKEN_PART}", TOKEN_PART),
        (f"Server=db.internal;User Id=svc;Password={PART};", PART),
        (f"host=db.internal user=svc password={PART}", PART),
        (json.dumps({"host": "db.internal", "auth": {"password": PART}}), PART),
        (f"Bearer {TOKEN_PART}", TOKEN_PART),
        (f"Basic {b64(f'svc:{PART}')}", PART),
    ],
)
def test_the_secret_parts_of_a_structured_value(value, part):
    redactor = Redactor({"S": value}, detect=False)
    assert redactor.text(f"svc at db.internal sent {part}") == f"svc at db.internal sent {MARKER}"
    assert redactor.text(value) == MARKER


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("abc #def ghi", "abc #def ghi"),
        ("Kq2m\\$Zp4w", "Kq2m$Zp4w"),
        ('"Kq2m\\$Zp4w"', "Kq2m$Zp4w"),
        ("'Kq2m'\\''Zp4w'", "Kq2m'Zp4w"),
        ("Kq2mZp4w;", "Kq2mZp4w"),
        ("`Kq2mZp4w`", "Kq2mZp4w"),
        ("Kq2mZp4w#note", "Kq2mZp4w"),
    ],
)
def test_an_env_file_value_as_docker_a_shell_or_node_reads_it(tmp_path, written, value):
    (tmp_path / "vars").write_text(f"S={written}\nDEBUG=true # or false\n")
    redactor = Redactor(env_files=[tmp_path / "vars"], detect=False)
    assert redactor.text(f"<{value}> true # or false") == "<[REDACTED:S]> true # or false"


def test_an_env_file_without_values_is_not_passed_over_in_silence(tmp_path, secret):
    (tmp_path / "vars").write_text(f"{secret}\n")
    with pytest.warns(UserWarning, match="has no NAME=value line"):
        Redactor(env_files=[tmp_path / "vars"])
