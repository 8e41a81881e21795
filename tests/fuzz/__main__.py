"""Fuzz one parser with atheris: python -m tests.fuzz NAME SECONDS

Each `fuzz_NAME.py` has `check(data)`, which must raise nothing, and may list starting inputs in `SEEDS`.
"""

import importlib
import os
import sys
import tempfile
from pathlib import Path

import atheris


def main():
    name, seconds = sys.argv[1:]
    corpus = tempfile.mkdtemp(prefix=f"fuzz-{name}-")
    os.environ["HOME"] = tempfile.mkdtemp(prefix="fuzz-home-")
    with atheris.instrument_imports(include=["shield"]):
        target = importlib.import_module(f"tests.fuzz.fuzz_{name}")
        seeds = getattr(target, "SEEDS", [b""])
        for number, seed in enumerate(seeds):
            Path(corpus, str(number)).write_bytes(seed)
            target.check(seed)  # loads what is imported lazily, so that it is instrumented too
    limits = [
        f"-max_total_time={seconds}",
        "-timeout=20",
        "-rss_limit_mb=1024",
        f"-artifact_prefix={corpus}/",
    ]
    atheris.Setup([sys.argv[0], *limits, corpus], target.check)
    atheris.Fuzz()


main()
