from random import Random

from shield.detect.detector import Detector
from shield.detect.examples import expand
from shield.detect.patterns import rule_matches
from shield.detect.providers import provider_rules


def test_each_pattern_captures_the_whole_secret_by_itself():
    for rule in provider_rules():
        for template in rule["matches"]:
            text = expand(template, Random(template)).encode()
            [match] = rule_matches(rule, text, 0)
            assert match.level == rule.get("level", "block"), rule["id"]
            assert text.rstrip(b"'").endswith(match.value), rule["id"]
            assert match.start == 0 or text[match.start - 1] in b" ='", rule["id"]


def test_they_add_formats_and_give_way_to_our_own(token):
    text = expand("softlayer_api_key = {{hex:64}}\n", Random(1)) + token
    assert [match.rule for match in Detector().find(text.encode())] == [
        "detect-secrets-softlayer",
        "github-pat",
    ]
