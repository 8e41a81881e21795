import shutil
from random import Random

import pytest

from shield.detect.examples import expand, sample
from shield.errors import ShieldError
from tests.support import run


def test_a_seed_fixes_the_result():
    assert (
        sample("github-pat", Random(1)) == sample("github-pat", Random(1)) != sample("github-pat", Random(2))
    )


def test_text_outside_fields_is_kept():
    assert expand('{"a": "{{x:3}}${HOME}"}', Random()) == '{"a": "xxx${HOME}"}'


@pytest.mark.parametrize("template", ["{{nonsense:3}}", "{{hex:many}}", "{{pem:dsa}}"])
def test_an_unknown_field_is_an_error(template):
    with pytest.raises(ShieldError, match="unknown field"):
        expand(template, Random())


def test_an_unknown_rule_is_an_error():
    with pytest.raises(ShieldError, match="no-such-rule"):
        sample("no-such-rule")


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
@pytest.mark.parametrize("kind", ["rsa", "pkcs8", "ec", "ed25519"])
def test_keys_are_well_formed_der(kind):
    done = run(["openssl", "asn1parse"], input=expand(f"{{{{pem:{kind}}}}}\n", Random(kind)))
    assert done.returncode == 0
    assert "SEQUENCE" in done.stdout


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs ssh-keygen")
def test_ssh_keygen_reads_the_openssh_key(tmp_path):
    path = tmp_path / "key"
    path.write_text(expand("{{pem:openssh}}\n", Random(1)))
    path.chmod(0o600)
    assert run(["ssh-keygen", "-y", "-f", path]).stdout.startswith("ssh-ed25519 ")
