import base64
import hashlib
import json
import random
import tomllib

import pytest

from shield.detect.examples import expand
from tests.support import AGENT, places, run, write_user_policy

CONFIG = r"""
title = "ours"
[extend]
useDefault = true
disabledRules = ["npm-access-token", "no-such-rule"]

[[rules]]
id = "acme"
description = "Acme ticket"
regex = '''ticket(?i)-(no)-(\d{6})\z|ticket-(no)-(\d{6})'''
secretGroup = 4
keywords = ["ticket"]
[[rules.allowlists]]
stopwords = ["000000"]

[[rules]]
id = "github-pat"
[rules.allowlist]
condition = "AND"
paths = ['''^docs/''']
regexTarget = "line"
regexes = ['sample']

[[rules]]
id = "bundle"
path = '''\.(bundle|vault)$'''

[[allowlists]]
Paths = ['''^vendor/''']
"""


def imported(repo, *args):
    done = repo.shield("import", *args)
    assert done.returncode == 0, done.stderr
    return done.stdout


def found(repo):
    return sorted(places(repo.findings(".")), key=str)


def own_files(repo):
    return {path: path.read_bytes() for path in repo.path.glob(".shield*/*")} | {
        path: path.read_bytes() for path in repo.path.glob(".shield.toml")
    }


def make_baseline(repo, *options):
    done = run(["detect-secrets", "--cores", "1", "scan", "--no-verify", *options], repo.path)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def key(seed):
    return expand("{{pem:rsa}}", random.Random(seed)) + "\n"


@pytest.mark.parametrize(
    "saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["lf", "windows"]
)
def test_a_config_works_as_it_did(saved, repo, make_token):
    repo.commit(
        {
            ".gitleaks.toml": saved(CONFIG),
            "a.txt": f"ticket-no-123456\nticket-no-000000\n{make_token('npm-token')}\n",
            "docs/b.md": f"sample {make_token()}\nreal {make_token()}\n",
            "vendor/c.js": make_token(),
            "d.vault": "x",
        }
    )
    assert "no-such-rule" in imported(repo).partition("Not carried over")[2]
    assert found(repo) == [("a.txt", 1), ("d.vault", None), ("docs/b.md", 2)]
    before = own_files(repo)
    assert "nothing new" in imported(repo)
    assert own_files(repo) == before


def test_ignore_entries(repo, make_token):
    gone, kept, drifted = make_token(), make_token(), make_token("slack-bot-token")
    commit = repo.commit({"old: name.txt": f"\n{gone}\n"})
    entries = [
        "# a comment",
        f"{commit}:old: name.txt:github-pat:2",
        "  src\\a.py:github-pat:1  ",
        "src/a.py:github-pat:2",
        f"{'1' * 40}:src/a.py:github-pat:3",
        "../outside.txt:github-pat:1",
        kept,
    ]
    repo.write("../outside.txt", kept)
    files = {"old: name.txt": "", "src/a.py": f"{kept}\n{drifted}\n{make_token()}\n"}
    repo.commit(files)
    repo.write(".gitleaksignore", "\ufeff" + "\r\n".join(entries))
    output = imported(repo)
    assert "Added 2 entries" in output
    assert [f".gitleaksignore:{number}:" in output for number in range(1, 8)] == [False] * 3 + [True] * 4
    assert places(repo.findings("--range", "HEAD")) == [("src/a.py", 2), ("src/a.py", 3)]
    assert kept not in output + str(own_files(repo))


def test_a_real_baseline(repo, make_token):
    password, real = (expand("{{alnum:24}}", random.Random(seed)) for seed in (1, 2))
    encoded = base64.b64encode(make_token().encode()).decode()
    files = {
        "app.py": f'db_password = "{password}"\ntoken = "{make_token()}"\nblob = "{encoded}"\n',
        "prod.py": f'db_password = "{real}"\n',
        "test.pem": key(1),
        "fixtures/x.txt": make_token(),
    }
    repo.commit(files)
    baseline = make_baseline(
        repo, "--exclude-files", "(?x)( ^fixtures/ # samples\n | [ ]x )", "--exclude-lines", "(?<!x)y{9}"
    )
    baseline["results"]["prod.py"][0]["is_secret"] = True
    repo.write(".secrets.baseline", "\ufeff" + json.dumps(baseline, indent=2).replace("\n", "\r\n"))
    output = imported(repo)
    assert "prod.py:1: marked as a real secret" in output
    assert "should_exclude_line, pattern 1" in output
    assert found(repo) == [("prod.py", 1)]
    assert password not in output + str(own_files(repo))

    repo.write("test.pem", key(2))
    assert ("test.pem", 1) in found(repo)


def test_a_baseline_of_the_ibm_fork(repo):
    password = expand("{{alnum:24}}", random.Random(1))
    entry = {"type": "Secret Keyword", "hashed_secret": hashlib.sha1(password.lower().encode()).hexdigest()}
    baseline = {"exclude": {"files": None, "lines": None}, "results": {"app.py": [entry]}}
    repo.commit({"app.py": f'db_password = "{password}"', ".secrets.baseline": json.dumps(baseline)})
    assert "Added 1 entry" in imported(repo)


def test_a_key_replaced_since_the_baseline_is_not_accepted(repo, make_token):
    repo.commit({"key.txt": key(1), "token.txt": make_token(), "same.txt": key(3)})
    repo.commit({".secrets.baseline": json.dumps(make_baseline(repo))})
    repo.commit({"key.txt": key(2), "token.txt": make_token()})
    assert imported(repo).count("newer than the baseline") == 2
    assert found(repo) == [("key.txt", 1), ("token.txt", 1)]


def test_an_agent_is_refused_but_may_commit_a_persons_import(repo, token):
    config = f"[allowlist]\ncondition = 'and'\npaths = ['a.txt']\nregexes = ['{token}']\n"
    repo.commit({".gitleaks.toml": config})
    assert repo.shield("import", env=AGENT).returncode == 2
    assert own_files(repo) == {}
    imported(repo)
    repo.write("a.txt", token)
    repo.git("add", ".")
    assert repo.findings(env=AGENT) == []


def test_an_unapproved_edit_is_not_approved_along_with_the_import(repo):
    repo.commit({".gitleaks.toml": CONFIG})
    repo.write(".shield.toml", "[exceptions]\npaths = ['**']\n")
    imported(repo)
    repo.git("add", ".")
    assert [finding["rule"] for finding in repo.findings(env=AGENT)] == ["guard-change"]


def test_switched_off_exceptions_are_said(repo, token):
    write_user_policy("[exceptions]\nallowlist = false\n")
    repo.commit({"a": token, ".gitleaksignore": "a:github-pat:1"})
    assert "switched" in imported(repo)
    assert own_files(repo) == {}


def test_named_files_and_dry_run(repo):
    repo.write("ci/leaks.conf", CONFIG)
    assert "Would add" in imported(repo, "--dry-run", "ci/leaks.conf")
    assert own_files(repo) == {}
    imported(repo, "ci/leaks.conf")
    assert [rule["id"] for rule in tomllib.loads((repo.path / ".shield.toml").read_text())["rules"]] == [
        "acme"
    ]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "none of"),
        ({".gitleaks.toml": "[[rules]\n"}, ".gitleaks.toml: not valid TOML"),
        ({".gitleaks.toml": "rules = 3"}, "expected a table"),
        ({".gitleaks.toml": CONFIG, ".secrets.baseline": "{"}, ".secrets.baseline: not valid JSON"),
        ({".gitleaks.toml": CONFIG, ".secrets.baseline": '{"results": {"a": 1}}'}, "expected a table"),
    ],
)
def test_bad_input_writes_nothing(files, cause, repo):
    repo.commit(files)
    done = repo.shield("import")
    assert (done.returncode, cause in done.stderr, own_files(repo)) == (2, True, {})
