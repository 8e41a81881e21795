import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shield.migrate.plan import Plan
from shield.migrate.policy_file import merge
from shield.policy.load import policy_with


def full_plan():
    return Plan([{"id": "new", "pattern": r"a\d"}], [{"paths": list("abcde")}], ["jwt"], ["*.vault"])


@pytest.mark.parametrize(
    "text",
    [
        "# kept",
        "# kept\n[gate]\nmode = 'plan'",
        "\ufeff# kept\r\n[Scan]\r\ndisabled-rules = 'npm-token'\r\n[exceptions]\r\npaths = ['x']\r\n",
        "# kept\nrules = [{id = 'old', pattern = 'b'}]\nexceptions = {paths = ['x']}\n",
        "# kept\nscan.enforce = 'agents'\nexceptions.pragmas = false\nversion = 1\n[gate]\nmode = 'plan'\n",
        "# kept\nexceptions.pragmas = false\nexceptions.paths = ['x']\nversion = 1\n",
        "# kept\n[rules]\nid = 'old'\npattern = 'b'\n",
        "# kept\n[[exceptions.filters]]\npaths = ['x']\n[[rules]]\nid = 'old'\npattern = 'b'\n[exceptions]\n",
    ],
)
def test_what_is_there_stays(text):
    merged, added = merge(text.encode(), full_plan())
    before, after = policy_with(text.encode()), policy_with(merged)
    assert (added.total(), b"# kept" in merged) == (4, True)
    assert [rule.id for rule in after.rules] == [*(rule.id for rule in before.rules), "new"]
    assert after.scan.disabled_rules == [*before.scan.disabled_rules, "jwt"]
    assert len(after.exceptions.filters) == len(before.exceptions.filters) + 1
    assert (after.exceptions.paths, after.gate.mode) == (before.exceptions.paths, before.gate.mode)
    assert merged.count(b"\r\n") == (merged.count(b"\n") if "\r" in text else 0)
    assert merge(merged, full_plan()) == (merged, {})


def test_a_rule_that_clashes_or_cannot_load_is_listed():
    present = b"[[rules]]\nid = 'new'\npattern = 'b'\n"
    plan = Plan([{"id": "new", "pattern": "a"}, {"id": "bad", "pattern": "(?<=a)b"}])
    assert merge(present, plan) == (present, {})
    assert [line.partition(":")[0] for line in plan.left] == ["rule new", "rule bad"]


@settings(max_examples=40)
@given(st.text("'\"\\\n\t#é[]\x1b", max_size=8))
def test_any_text_survives(text):
    merged, _ = merge(b"", Plan(filters=[{"stopwords": [f"a{text}z"]}]))
    assert policy_with(merged).exceptions.filters[0].stopwords == [f"a{text}z"]
