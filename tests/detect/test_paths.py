import sys
from random import Random

import pytest

from shield.detect.examples import expand
from shield.detect.paths import path_rule
from tests.support import run

CERTIFICATE = "-----BEGIN CERTIFICATE-----\n{{base64:64}}\n-----END CERTIFICATE-----\n"


def rule_for(path, content=""):
    data = content if isinstance(content, bytes) else expand(content, Random(path)).encode()
    rule = path_rule(path, lambda: data)
    return rule and rule.id


@pytest.mark.parametrize(
    ("rule", "paths"),
    [
        ("env-file", [".env", "svc/my app/.env", ".ENV.Local", ".env.production", ".env-prod", "a.zip!.env"]),
        ("ssh-key-file", ["id_rsa", "deploy/.ssh/id_ed25519", "work.ppk"]),
        ("key-store-file", ["a/release.keystore", "client.P12", "x.pfx", "x.jks", "vault.kdbx"]),
        (
            "credential-file",
            [".netrc", "home/.aws/credentials", ".git-credentials", "credentials.json", ".kube/config"],
        ),
        ("terraform-state-file", ["infra/terraform.tfstate"]),
        (
            "secrets-folder",
            ["secrets/db.txt", "a/Credentials/b/prod.json", "secrets/default.yml", "secrets/gpg_pass"],
        ),
    ],
)
@pytest.mark.parametrize("content", ["", "A=1\n"])
def test_paths_that_block_whatever_they_hold(rule, paths, content):
    assert {path: rule_for(path, content) for path in paths} == dict.fromkeys(paths, rule)


@pytest.mark.parametrize(
    "path",
    [
        *(
            "README.md",
            "src/env.py",
            ".envrc",
            ".environment",
            ".env.d.ts",
            ".env/lib/site.cfg",
            "config/app.env",
        ),
        *(
            ".env.example",
            ".env.local.sample",
            ".env.template",
            ".env.dist",
            ".env-example",
            ".env.production.enc",
        ),
        *(
            "id_rsa.pub",
            "id_rsa_test.go",
            "android/app/debug.keystore",
            "truststore.jks",
            "secrets",
            "mysecrets/a.json",
        ),
        *(
            "secrets/README",
            "secrets/.gitkeep",
            "pkg/secrets/store.go",
            "credentials/index.ts",
            "secrets/db.yaml.age",
        ),
        *(
            "docs/secrets/intro.md",
            "secrets/db.example.json",
            "locales/en/credentials.json",
            "secrets/ca.crt",
        ),
    ],
)
def test_paths_left_to_their_content_are_not_read(path):
    assert path_rule(path, lambda: pytest.fail("read")) is None


@pytest.mark.parametrize(
    ("path", "content", "expected"),
    [
        ("tls/server.pem", "{{pem:ec}}", "private-key-file"),
        ("bundle.pem", CERTIFICATE + "{{pem:ec}}", "private-key-file"),
        ("config/master.key", "{{hex:32}}", "private-key-file"),
        ("ca.pem", CERTIFICATE, None),
        ("secrets/ca.pem", CERTIFICATE, None),
        ("talk.key", b"PK\3\4\x14\0\xff", None),
        ("apt.key", "-----BEGIN PGP PUBLIC KEY BLOCK-----\n", None),
        (".npmrc", "registry=https://r.example\nalways-auth=true\n", None),
        (".npmrc", "//r.example/:_authToken=${NPM_TOKEN}\r\n", None),
        (".npmrc", "; //r.example/:_authToken=old\n", None),
        (".npmrc", "//r.example/:_authToken={{alnum:20}}\r\n", "login-settings-file"),
        (".npmrc", "_auth = abc123".encode("utf-16"), "login-settings-file"),
        (".pypirc", "[pypi]\nusername = __token__\npassword =\n", None),
        (".pypirc", "[pypi]\npassword = {{alnum:12}}\n", "login-settings-file"),
        (".env", "A=ENC[AES256_GCM,data:{{base64:8}},type:str]\n", None),
        (".env", 'DOTENV_PUBLIC_KEY="02"\nA="encrypted:{{base64:40}}"\n', None),
        (".env", b"\0GITCRYPT\0\x8f", None),
        ("secrets/all.yml", b"\xef\xbb\xbf$ANSIBLE_VAULT;1.1;AES256\n6162", None),
        ("secrets/db", "age-encryption.org/v1\n", None),
        ("secrets/db.yaml", "apiVersion: bitnami.com/v1alpha1\nkind: SealedSecret\n", None),
        ("secrets/db.yaml", "apiVersion: v1\nkind: SealedSecret\n---\nkind: Secret\n", "secrets-folder"),
        ("secrets/rotate", "#!/bin/sh\n", None),
    ],
)
def test_content_decides(path, content, expected):
    assert rule_for(path, content) == expected


def test_with_no_content_the_path_decides():
    assert path_rule("server.key").id == "private-key-file"


def test_an_ordinary_path_imports_no_regex_engine():
    code = "import sys; from shield.detect.paths import path_rule; path_rule('a/b.py'); print(*sys.modules)"
    script = f"import sys; sys.path[:] = {sys.path!r} + [{__file__.rpartition('tests')[0]!r}]; {code}"
    run([sys.executable, "-S", "-c", script])  # fills the cache
    modules = run([sys.executable, "-S", "-c", script]).stdout.split()
    assert "shield.detect.paths" in modules
    assert not {"re", "re2", "tomllib"} & set(modules)
