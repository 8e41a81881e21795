"""detect-secrets' provider patterns as rules. Read only when the database is compiled.

They rank below Shield's own rules, so a token that both know gets Shield's name and checks.
"""

from __future__ import annotations

import importlib
import re
from typing import Any, NamedTuple

from shield.detect.named import END
from shield.model import BLOCK, WARN

_SOURCE = "https://github.com/Yelp/detect-secrets/blob/v1.5.0/detect_secrets/plugins/{}.py"


class _Provider(NamedTuple):
    module: str
    plugin: str
    # Which of the plugin's patterns, and a Hyperscan pattern that any match of it holds.
    index: int
    trigger: str
    example: str
    level: str = BLOCK
    # Whether the pattern's last group is the secret. If not, all of the match is.
    grouped: bool = False


def provider_rules() -> list[dict[str, Any]]:
    return []
