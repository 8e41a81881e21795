import base64
import json
import shutil
import textwrap
from random import Random

import pytest

from shield.detect.detector import Detector
from shield.detect.examples import expand
from tests.support import run

KINDS = ("rsa", "pkcs8", "ec", "ed25519", "openssh", "pgp")
EMBEDDINGS = {
    "plain": lambda key: key,
    "crlf": lambda key: key.replace("\n", "\r\n"),
    "yaml": lambda key: "tls:\n  key: |\n" + textwrap.indent(key, "    ") + "\nport: 1",
    "json": lambda key: json.dumps({"private_key": key + "\n", "id": 1}),
    "json twice": lambda key: json.dumps(json.dumps({"k": key})),
    "escaped slashes": lambda key: json.dumps(key).replace("/", "\\/"),
    "spaces": lambda key: "KEY='" + key.replace("\n", " ") + "'",
    "joined": lambda key: key.replace("\n", ""),
    "concatenated": lambda key: 'k = "' + key.replace("\n", '\\n" +\n    "') + '";',
    "appended": lambda key: "\n".join(f'builder.append("{line}");' for line in key.splitlines()),
    "list": lambda key: json.dumps(key.splitlines(), indent=2),
    "hash comment": lambda key: textwrap.indent(key, "# ", lambda line: True),
    "sql comment": lambda key: textwrap.indent(key, "-- ", lambda line: True),
    "xml": lambda key: "<key>" + key.replace("\n", "&#10;") + "</key>",
}


def make(template):
    return expand(template, Random(template))


def found(text):
    return [(match.level, text[match.start : match.end]) for match in Detector().find(text.encode())]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("embedding", EMBEDDINGS)
def test_a_key_is_found_whole(kind, embedding):
    text = EMBEDDINGS[embedding](make(f"{{{{pem:{kind}}}}}"))
    assert found(text) == [("block", text[text.index("-----BEGIN") : text.rindex("-----") + 5])]


@pytest.mark.parametrize("kind", KINDS[:-1])
@pytest.mark.parametrize("separator", ["", "\n", "\n    ", "\\n", '" +\n  "'])
def test_a_key_without_markers_is_found_whole(kind, separator):
    body = separator.join(textwrap.wrap(make(f"{{{{der:{kind}}}}}"), 64))
    assert found(
        f'k = "{body}"\nOTHER=1\n' if "n" in separator or '"' in separator else f"{body}\nOTHER=1\n"
    ) == [("block", body)]


def test_a_key_with_no_closing_marker_blocks():
    key = make("{{pem:rsa}}").rpartition("\n")[0]
    assert found(key + "\nnext line") == [("block", key)]


def test_markers_in_code_hide_nothing_between_them(token):
    key = make("{{pem:ec}}")
    head, *_, tail = key.splitlines()
    text = f'HEAD = "{head}"\nt = "{token}"\nTAIL = "{tail}"\n{key}\n{key}'
    assert found(text) == [("block", token), ("block", key), ("block", key)]


@pytest.mark.parametrize(
    "body",
    [
        "...",
        "<your key here>",
        "${KEY}",
        "{{x:64}}",
        "MIIEowIBAAKCAQEA{{base64:48}}",
        "{{base64:64}}\n[snip]",
    ],
)
def test_markers_with_no_key_pass(body):
    head, *_, tail = make("{{pem:rsa}}").splitlines()
    assert found(f"{head}\n{make(body)}\n{tail}") == []


def test_every_private_member_of_a_web_key_is_found():
    members = {
        name: make(f"{{{{url:{171 + n}}}}}") for n, name in enumerate(["n", "d", "p", "q", "dp", "dq", "qi"])
    }
    text = json.dumps({"kty": "RSA", "e": "AQAB", **members}, indent=2)
    assert [value for _, value in found(text)] == list(members.values())[1:]


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
@pytest.mark.parametrize(
    "algorithm",
    [
        "RSA",
        "ED25519",
        "X25519",
        *(f"EC -pkeyopt ec_paramgen_curve:{name}" for name in ("P-256", "P-384", "P-521")),
    ],
)
def test_keys_from_openssl(algorithm):
    def openssl(*args, input=b""):
        return run(["openssl", *args], input=input).stdout

    key = openssl("genpkey", "-algorithm", *algorithm.split())
    assert found(key.decode()) == [("block", key.decode().strip())]
    for der in (
        openssl("pkey", "-outform", "DER", input=key),
        base64.b64decode(b"".join(key.splitlines()[1:-1])),
    ):
        assert [level for level, _ in found(base64.b64encode(der).decode())] == ["block"]
    assert found(openssl("pkey", "-pubout", input=key).decode()) == []
    locked = openssl("pkey", "-aes256", "-passout", "pass:test", input=key)
    assert [level for level, _ in found(locked.decode())] == ["warn"]


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs ssh-keygen")
@pytest.mark.parametrize(("passphrase", "level"), [("", "block"), ("test phrase", "warn")])
def test_keys_from_ssh_keygen(tmp_path, passphrase, level):
    run(["ssh-keygen", "-q", "-t", "ed25519", "-a", "1", "-N", passphrase, "-f", tmp_path / "k"])
    key = (tmp_path / "k").read_text()
    assert found(key) == [(level, key.strip())]
    assert found((tmp_path / "k.pub").read_text()) == []
