import json

import pytest

from tests.support import write_user_policy

RULE = '[[rules]]\nid = "acme-badge"\npattern = "%s"\n'


def test_the_list_has_one_line_a_rule(repo):
    write_user_policy('[scan]\ndisabled_rules = ["jwt"]\n' + RULE % "badge-[0-9]+")
    rows = {line.split()[0]: line.split()[1:3] for line in repo.shield("rules").stdout.splitlines()}
    assert rows["github-pat"] == ["block", "content"]
    assert rows["env-file"] == ["block", "path"]
    assert rows["acme-badge"] == ["block", "policy"]
    assert rows["jwt"] == ["off", "content"]


def test_json_names_the_source_and_where_to_revoke(repo):
    [rule] = json.loads(repo.shield("rules", "--format", "json", "--id", "github-pat").stdout)
    assert rule["source"].startswith("https://github.com/github/docs/")
    assert rule["revoke"] == "https://github.com/settings/tokens"


def test_an_unknown_rule_is_an_error(repo):
    done = repo.shield("rules", "--id", "nothing")
    assert (done.returncode, "'nothing'" in done.stderr) == (2, True)


@pytest.mark.parametrize("words", [["check"], ["--check", "--id", "jwt"]])
def test_check_passes(repo, words):
    done = repo.shield("rules", *words)
    assert (done.returncode, done.stdout.endswith(": 0 failed\n")) == (0, True)


def test_check_names_a_rule_that_will_not_compile(repo):
    write_user_policy(RULE % "badge-(")
    done = repo.shield("rules", "check")
    assert (done.returncode, "acme-badge" in done.stderr) == (2, True)
