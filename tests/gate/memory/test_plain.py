import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shield.detect.catalog import read_rules
from shield.detect.examples import expand
from shield.gate.memory.plain import is_plain
from shield.policy.load import load_policy
from shield.redact.redactor import Redactor

WORDS = """mysql sshpass redis-cli docker login curl ldapsearch sqlcmd Basic Bearer -p -P -a -u -w --user is
salt= dsn: connect( x="
"""
VALUES = """Sunshine -pSunshine qzvxkwjrtypm correct-horse-staple x9Q-7Zk-p2W-m4R 'wzqxkv' QZVXKWJR7
me:qzvxkw qzvXkwJrt"""


@pytest.mark.parametrize("text", ["ls -la", "git status", "cd src && python3 -m pytest -q 2>&1 | tail -20"])
def test_everyday_commands_are_plain(text):
    assert is_plain(text, load_policy(None))


def test_no_rules_example_is_plain():
    policy, rng = load_policy(None), random.Random(0)
    blocking = [rule for rule in read_rules() if rule.get("level") != "pass"]
    examples = [expand(template, rng) for rule in blocking for template in rule.get("matches", ())]
    assert len(examples) > 400
    assert [example for example in examples if is_plain(example, policy)] == []


@given(st.lists(st.sampled_from(WORDS.split()), max_size=4), st.sampled_from(VALUES.split()))
def test_the_redactor_would_change_nothing_that_is_plain(words, value):
    policy, text = load_policy(None), " ".join([*words, value])
    assert not is_plain(text, policy) or Redactor.from_policy(policy, warnings=True).text(text) == text


def test_configured_secrets_and_custom_rules_are_never_plain(repo, monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", "open sesame")
    repo.write(".env", "WORD='mellon'\n")
    repo.write(".shield.toml", '[redact]\nenv_files = [".env"]')
    texts = ("say open sesame", "say mellon", "say hi")
    assert [is_plain(text, load_policy(str(repo.path))) for text in texts] == [False, False, True]
    repo.write(".shield.toml", '[[rules]]\nid = "word"\npattern = "say .."')
    assert not is_plain("say hi", load_policy(str(repo.path)))
