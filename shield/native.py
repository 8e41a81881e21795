"""Loading a library's compiled module without its package.

`import hyperscan` spends 15 of its 18 ms importing `typing` for one helper class, and tree-sitter's
packages do much the same. That is a third of a hook's time.
"""

from __future__ import annotations

import sys
from importlib.machinery import ExtensionFileLoader, PathFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_loaded: dict[str, Any] = {}


def load_extension(package: str, module: str) -> Any:
    name = f"{package}.{module}"
    found = _loaded.get(name) or sys.modules.get(name)
    if found is None:
        parent = PathFinder.find_spec(package)
        spec = parent and PathFinder.find_spec(name, parent.submodule_search_locations)
        if not spec or not isinstance(spec.loader, ExtensionFileLoader):
            raise ImportError(name=name)
        found = _loaded[name] = spec.loader.create_module(spec)
        found.__file__ = spec.origin
        spec.loader.exec_module(found)
    return found
