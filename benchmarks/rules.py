"""What the rules' triggers cost: `python -m benchmarks.rules FOLDER`. Times are CPU time."""

from __future__ import annotations

import collections
import sys
import time
from pathlib import Path

from shield.detect.catalog import read_rules
from shield.detect.engine import Engine, compile_patterns
from shield.detect.patterns import trigger_of


def main(folder: str) -> None:
    rules = [rule for rule in read_rules() if "pattern" in rule]
    started = time.process_time()
    database = compile_patterns([trigger_of(rule).encode() for rule in rules], once=len(rules))
    print(f"{len(rules)} rules compile in {time.process_time() - started:.2f} s to {len(database) >> 10} KB")

    engine = Engine(database)
    fired: collections.Counter[str] = collections.Counter()
    files = files_fired = size = 0
    seconds = 0.0
    for path in filter(Path.is_file, Path(folder).rglob("*")):
        text = path.read_bytes()
        started = time.process_time()
        hits = engine.hits(text)
        seconds += time.process_time() - started
        fired.update(rules[index]["id"] for index, _ in hits)
        files, files_fired, size = files + 1, files_fired + bool(hits), size + len(text)
    if not size:
        sys.exit(f"{folder} holds nothing to scan")
    print(f"{size / 1e6:.0f} MB at {size / 1e6 / seconds:.0f} MB/s")
    print(f"a trigger fired in {files_fired} of {files} files")
    for rule, count in fired.most_common(10):
        print(f"{count:8} {rule}")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else ".")
