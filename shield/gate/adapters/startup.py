"""Savings that suit only a process which answers one call and exits."""

from __future__ import annotations

import gc
import sys

from shield.native import load_extension

# Imports and cached tables allocate much and leave no garbage.
_ALLOCATIONS_PER_COLLECTION = 100_000


def economise(parses_shell: bool) -> None:
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    if parses_shell and "re" not in sys.modules and "enum" not in sys.modules:
        _load_tree_sitter_alone()


def _load_tree_sitter_alone() -> None:
    """tree-sitter imports `re` for its queries and `enum` for its logger: a sixth of a call's time.

    The gate uses neither feature, so the binding is given stand-ins while it loads.
    """
    stand_in = type(sys)("unused")
    stand_in.__dict__.update(compile=None, IntEnum=lambda name, _members: type(name, (), {}))
    sys.modules.update(re=stand_in, enum=stand_in)
    try:
        load_extension("tree_sitter", "_binding")
    except Exception:
        pass  # a version that needs more; the parser then loads it in the ordinary way
    finally:
        del sys.modules["re"], sys.modules["enum"]
