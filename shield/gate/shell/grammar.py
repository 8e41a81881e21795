"""tree-sitter's Bash parser, loaded as cheaply as it can be."""

from __future__ import annotations

import sys

from shield.native import load_extension

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tree_sitter import Node

# What the binding takes from other modules as it loads. Only its queries and its logger use them.
_UNUSED_IMPORTS = {"re": "compile", "enum": "IntEnum"}


def parse(source: bytes) -> Node:
    binding = _load_binding()
    language = binding.Language(load_extension("tree_sitter_bash", "_binding").language())
    root: Node = binding.Parser(language).parse(source).root_node
    return root


def _load_binding() -> Any:
    """`re` and `enum` are a sixth of a hook's time, so a hook's own process hands over placeholders.

    Only the launcher runs without `site`. In any other process someone else may want the whole library.
    """
    names = [name for name in _UNUSED_IMPORTS if name not in sys.modules] if sys.flags.no_site else []
    for name in names:
        sys.modules[name] = placeholder = type(sys)(name)
        setattr(placeholder, _UNUSED_IMPORTS[name], lambda *args, **keywords: object())
    try:
        return load_extension("tree_sitter", "_binding")
    finally:
        for name in names:
            del sys.modules[name]
