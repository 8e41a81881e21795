"""The built-in rules and the stages' triggers, compiled once and cached."""

from __future__ import annotations

import _thread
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

    def __init__(self) -> None:
        code = [os.path.join(os.path.dirname(__file__), name) for name in _COMPILING_CODE]
        data = [*_rule_files(), *map(_trigger_file, STAGES), places.data_path("rules", "providers.toml")]
        self._key = cache.stamp(*data, *code, hyperscan.__file__)
        self._rules: list[dict[str, Any]] = []
        counts = cache.cached("pattern-counts", self._key, lambda: [*map(len, self._patterns())])
        self.first_judge_trigger = counts[0]
        self.first_encoded_trigger = counts[0] + counts[1]
        self.engine = self._load_engine()

    @property
    def rules(self) -> list[dict[str, Any]]:
        """Rules with a pattern, in pattern order, then the judge's. Clean text never loads them."""
        if not self._rules:
            self._rules = cache.cached("rules", self._key, _rules_without_examples)
        return self._rules

    def _patterns(self) -> list[list[str]]:
        from shield.detect.patterns import trigger_of

        triggers = [trigger_of(rule) for rule in self.rules if "pattern" in rule]
        return [triggers, *(cache.read_toml(_trigger_file(stage))["patterns"] for stage in STAGES)]

    def _load_engine(self) -> Engine:
        if stored := cache.load("database", self._key):
            try:
                return Engine(stored)
            except hyperscan.error:
                pass  # damaged, or built for another CPU in a shared home folder
        patterns = [pattern.encode() for group in self._patterns() for pattern in group]
        database = compile_patterns(patterns, once=self.first_judge_trigger)
        cache.store("database", self._key, database)
        return Engine(database)


_loaded: list[Catalog] = []
_loading = _thread.allocate_lock()


def load_catalog() -> Catalog:
    with _loading:
        if not _loaded:
            _loaded.append(Catalog())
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


def _rules_without_examples() -> list[dict[str, Any]]:
    return [{key: rule[key] for key in rule if key not in _EXAMPLE_KEYS} for rule in read_rules()]
