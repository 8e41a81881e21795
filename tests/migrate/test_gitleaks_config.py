import pytest

from shield.detect.catalog import load_catalog
from shield.migrate.gitleaks_config import import_config
from shield.migrate.plan import Plan
from shield.migrate.sources import Source


@pytest.fixture
def convert(tmp_path):
    def convert(text):
        plan = Plan()
        import_config(Source("config", text), str(tmp_path), plan)
        return plan

    return convert


@pytest.mark.parametrize(
    "allowlist",
    [
        "targetRules = ['jwt']",
        "targetRules = ['unheard-of']\npaths = ['a']",
        "condition = '&&'\npaths = ['a']\nregexes = ['(?=b)']",
        "condition = 'xor'\npaths = ['a']",
        "regexes = ['']\nstopwords = ['']",
    ],
)
def test_an_allowlist_is_never_widened(allowlist, convert):
    plan = convert(f"[[allowlists]]\n{allowlist}")
    assert plan.filters == []
    assert plan.left


def test_one_bad_pattern_costs_only_itself(convert):
    plan = convert("[allowlist]\nregexes = ['(?=b)', 'c']")
    assert plan.filters == [{"regexes": ["c"]}]
    assert "pattern 1" in plan.left[0]


def test_an_extended_file_is_merged(convert, tmp_path):
    rules = "[[rules]]\nid='a'\nregex='x+'\nentropy=2\n[[rules]]\nid='b'\nregex='y+'\n"
    (tmp_path / "base.toml").write_text(f"[extend]\nuseDefault=true\n{rules}[allowlist]\npaths=['p']")
    plan = convert("[extend]\npath='base.toml'\ndisabledRules=['b']\n[[rules]]\nid='a'\nentropy=3.5")
    assert plan == Plan(rules=[{"id": "a", "pattern": "x+", "entropy": 3.5}], filters=[{"paths": ["p"]}])


def test_extending_ends_at_the_repository_and_at_loops(convert, tmp_path):
    (tmp_path / "loop.toml").write_text("[extend]\npath='loop.toml'")
    (tmp_path.parent / "outside.toml").write_text("[allowlist]\npaths=['p']")
    for name in ("loop.toml", "../outside.toml"):
        plan = convert(f"[extend]\npath='{name}'")
        assert (plan.filters, len(plan.left)) == ([], 1)


def test_copied_defaults_give_way_to_built_in_rules(convert):
    ids = [rule["id"] for rule in load_catalog().rules[:30]]
    plan = convert("".join(f"[[rules]]\nid='{name}'\nregex='x'\n" for name in [*ids, "ours"]))
    assert [rule["id"] for rule in plan.rules] == ["ours"]
    assert all(name in plan.left[0] for name in ids)


def test_what_has_no_counterpart_is_listed(convert):
    plan = convert(
        "[extend]\nuseDefault=true\nurl='u'\n"
        "[[rules]]\nid='pair'\nregex='a'\n[[rules.required]]\nid='helper'\n"
        "[[rules]]\nid='helper'\nregex='b'\nskipReport=true\n"
        "[[rules]]\nid='place'\npath='^a/.+b'\n"
        "[[rules]]\nid='jwt'\nentropy=5\n"
    )
    assert plan.rules == [{"id": "pair", "pattern": "a", "level": "warn"}]
    places = [line.split(": ")[1] for line in plan.left]
    assert places == ["extend", "rule pair", "rule helper", "rule place", "rule jwt"]
