"""The built-in rules and the stages' triggers, compiled once and cached."""

from __future__ import annotations

import marshal
import os

from shield import cache, places
from shield.detect.engine import Engine, compile_patterns, hyperscan

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

STAGES = ("judge", "encoded")
_EXAMPLE_KEYS = ("matches", "passes")
_COMPILING_CODE = ("catalog.py", "named.py", "patterns.py", "providers.py")


class Catalog:
    """Patterns are numbered: first the rules, then the judge's triggers, then those of encoded text."""

    def __init__(self, compiled: dict[str, Any]) -> None:
        self.engine = Engine(compiled["database"])
        self.first_judge_trigger: int = compiled["rule_count"]
        self.first_encoded_trigger: int = compiled["rule_count"] + compiled["judge_count"]
        self._packed_rules: bytes = compiled["rules"]
        self._rules: list[dict[str, Any]] = []

    @property
    def rules(self) -> list[dict[str, Any]]:
        """Rules with a pattern, in pattern order, then the judge's. Clean text never unpacks them."""
        if not self._rules:
            self._rules = marshal.loads(self._packed_rules)
        return self._rules


_loaded: list[Catalog] = []


def load_catalog() -> Catalog:
    if not _loaded:
        code = [os.path.join(os.path.dirname(__file__), name) for name in _COMPILING_CODE]
        data = [*_rule_files(), *map(_trigger_file, STAGES), places.data_path("rules", "providers.toml")]
        key = cache.stamp(*data, *code, hyperscan.__file__)
        try:
            _loaded.append(Catalog(cache.cached("catalog", key, _compile)))
        except hyperscan.error:  # built for another CPU, in a shared home folder
            _loaded.append(Catalog(cache.cached("catalog", key, _compile, refresh=True)))
    return _loaded[0]


def read_rules() -> list[dict[str, Any]]:
    """Every built-in content rule as written, examples included."""
    from shield.detect.named import complete
    from shield.detect.providers import provider_rules

    rules = [complete(rule) for path in _rule_files() for rule in cache.read_toml(path).get("rule", ())]
    return sorted([*rules, *provider_rules()], key=lambda rule: "pattern" not in rule)


def _rule_files() -> list[str]:
    folder = places.data_path("rules", "formats")
    names = sorted(name for name in os.listdir(folder) if name.endswith(".toml"))
    return [*(os.path.join(folder, name) for name in names), places.data_path("rules", "judge.toml")]


def _trigger_file(stage: str) -> str:
    return places.data_path("rules", "triggers", f"{stage}.toml")


def _compile() -> dict[str, Any]:
    from shield.detect.patterns import trigger_of

    rules = [{key: rule[key] for key in rule if key not in _EXAMPLE_KEYS} for rule in read_rules()]
    triggers = [trigger_of(rule) for rule in rules if "pattern" in rule]
    judge, encoded = (cache.read_toml(_trigger_file(stage))["patterns"] for stage in STAGES)
    patterns = [pattern.encode() for pattern in (*triggers, *judge, *encoded)]
    return {
        "database": compile_patterns(patterns, once=len(triggers)),
        "rules": marshal.dumps(rules),
        "rule_count": len(triggers),
        "judge_count": len(judge),
    }
