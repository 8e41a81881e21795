"""The rules as data: every example goes through the real detector."""

import collections
from random import Random

import pytest

from shield.detect.catalog import read_rules
from shield.detect.checks.registry import CHECKS
from shield.detect.detector import Detector
from shield.detect.examples import expand, sample
from shield.detect.selftest import failures

# Their examples are assignments with no space in them.
NOT_BARE = ("sidekiq-credentials", "dotenvx-private-key")


@pytest.fixture(scope="module")
def rules():
    return [rule for rule in read_rules() if "pattern" in rule]


@pytest.fixture
def found():
    detector = Detector()
    return lambda text: [
        (match.rule, match.level, match.value.decode()) for match in detector.find(text.encode())
    ]


@pytest.mark.parametrize("seed", range(4))
def test_every_example_behaves(rules, seed):
    detector = Detector()
    assert [(rule["id"], problem) for rule in rules for problem in failures(rule, detector, seed)] == []


def test_a_wrong_example_is_noticed():
    rule = {"id": "github-pat", "matches": ["plain text"], "passes": ["ghp_{{crc62:36}}"]}
    assert list(failures(rule, Detector())) == [
        "matching example 1 gave nothing",
        "passing example 1 was reported by github-pat",
    ]


def test_rules_are_complete(rules):
    assert [
        name for name, count in collections.Counter(rule["id"] for rule in rules).items() if count > 1
    ] == []
    for rule in rules:
        assert rule["source"].startswith("https://"), rule["id"]
        assert rule.get("check", "random_body") in CHECKS, rule["id"]
        assert rule.get("level") == "pass" or (rule["revoke"] and rule["matches"]), rule["id"]
        assert rule.get("passes") or rule["id"].startswith("detect-secrets-"), rule["id"]


def test_there_are_over_300_kinds(rules):
    assert sum(rule.get("level") != "pass" and not rule.get("generic") for rule in rules) > 300


@pytest.mark.parametrize(
    "frame",
    [
        'x = "%s"',
        "%s",
        "a\\n%s\\n",
        "q=a%%3D%s&b",
        "\x1b[31m%s\x1b[0m",
        "<v>%s</v>",
        "`%s`.",
        "%s\r\n",
        "_%s,",
    ],
)
def test_a_token_is_found_whole_in_any_frame(rules, found, frame):
    rng = Random(frame)
    for rule in rules:
        template = rule.get("matches", [" "])[0]
        is_bare = "vendor" not in rule and not set(template) & set(" ;,?\n") and "webhook" not in rule["id"]
        if (
            not is_bare
            or rule.get("generic")
            or rule["id"] in NOT_BARE
            or (frame[0] == "_" and "check" in rule)
        ):
            continue
        token = expand(template, rng)
        assert [value for _, _, value in found(frame % token)] == [token], rule["id"]


def test_neighbouring_tokens_are_each_found(found):
    tokens = [
        sample(name, Random(n)) for n, name in enumerate(["aws-access-key-id", "square-access-token"] * 3)
    ]
    for separator in ("\n", " ", ","):
        assert [value for _, _, value in found(separator.join(tokens))] == tokens


@pytest.mark.parametrize(
    "form",
    [
        "DD_API_KEY=%s",
        'export DATADOG_API_KEY="%s"',
        "ENV DD_API_KEY %s",
        '{"datadogApiKey": "%s"}',
        '{\\"datadog_api_key\\": \\"%s\\"}',
        "datadog:\n  api_key: %s\n",
        "datadog.initialize(api_key='%s')",
        "env['DD_API_KEY'] = '%s'",
        "'datadog_key' => '%s',",
        'set("datadog.api.key", "%s")',
        "run --datadog-api-key %s --quiet",
        "<datadogKey>%s</datadogKey>",
    ],
)
def test_a_vendors_name_marks_a_plain_value(found, form):
    value = expand("{{hex:32}}", Random(form))
    assert found(form % value) == [("datadog-api-key", "block", value)]


@pytest.mark.parametrize(
    "template",
    [
        "datadog_commit = {{hex:32}}",
        "datadog_key_id = {{hex:32}}",
        "the GitHub signing key {{hex:40}} expired",
        "uses: actions/create-github-app-token@{{hex:40}}",
        "MAILJET_PUBLIC_KEY={{hex:32}}",
        "addForeignKey('fk-order_item-product_variant_id')",
        "fk-{{hex:32}}",
        "class: sk-spinner-double-bounce-container-large",
        "hf_loadModelWeightsFromLocalCacheFolder",
        "npm_config_registry_override_for_packages",
        "task-service-{{uuid}}-worker-7",
        "bb_test_render_page_with_2_columns_v3",
        "cache-key-{{hex:32}}",
        "/assets/fc-{{hex:32}}.png",
        "a.py,sha256=r8_{{alnum:40}},120",
        "{{base64:200}}+EAAA{{alnum:60}}/{{base64:200}}",
        "{{base64:64}}\n{{base64:64}}\n{{base64:64}}\nEAAA{{alnum:60}}\n{{base64:64}}",
        '"integrity": "sha512-{{bytes:64}}"',
        "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI{{base64:43}} me@host",
        "ghp_[REDACTED:GITHUB_TOKEN]",
    ],
)
def test_lookalikes_fit_no_format(rules, found, template):
    formats = {rule["id"] for rule in rules}
    assert [name for name, _, _ in found(expand(template, Random(template))) if name in formats] == []


def test_a_distinctive_token_is_found_when_glued_to_other_text(found, make_token):
    first, second = make_token(), make_token()
    assert [value for _, _, value in found(f"abc{first}{second}xyz")] == [first, second]


def test_a_token_in_a_lockfile_url_blocks(found, token):
    assert ("github-pat", "block", token) in found(f'"resolved": "git+https://{token}@github.com/a/b.git"')
