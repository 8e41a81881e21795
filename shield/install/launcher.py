"""The command that hooks run: absolute paths only, so that it works from any PATH."""

from __future__ import annotations

import os
import site
import sys

from shield import places


def command(*args: str) -> list[str]:
    """The lean entry point's argument list. `-S` skips `site`, so the import path is spelled out."""
    known = {*site.getsitepackages(), site.getusersitepackages(), *map(_home_of, ("hyperscan", "click"))}
    folders = [folder for folder in sys.path if folder in known and os.path.isdir(folder)]
    import_path = os.pathsep.join(dict.fromkeys([*folders, os.path.dirname(places.PACKAGE)]))
    return [_python(), "-I", "-S", places.data_path("hooks", "launch.py"), import_path, *args]


def _python() -> str:
    """This interpreter under one name, whether it was started as `python`, `python3` or `python3.11`."""
    usual = os.path.join(os.path.dirname(sys.executable), "python3")
    return usual if os.path.exists(usual) and os.path.samefile(usual, sys.executable) else sys.executable


def _home_of(package: str) -> str:
    """The folder on the import path that holds a package."""
    from importlib.util import find_spec

    spec = find_spec(package)
    return os.path.dirname(os.path.dirname(spec.origin)) if spec and spec.origin else ""
