import importlib
import tomllib
from pathlib import Path

from shield import places
from shield.gate.call import RISKS


def test_every_entry_has_a_known_grade_and_analyser():
    files = Path(places.data_path("rules", "commands")).glob("*.toml")
    entries = [entry for file in files for entry in tomllib.loads(file.read_text())["command"]]
    assert len(entries) > 200
    for entry in entries:
        assert {entry.get("risk", "safe"), entry.get("bare", "safe")} <= set(RISKS)
        if "analyser" in entry:
            module, function = entry["analyser"].split(".")
            assert callable(getattr(importlib.import_module(f"shield.gate.programs.{module}"), function))
