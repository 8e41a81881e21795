"""The trained weights in `rules/judge/model.json`, and the sum of their trees."""

from __future__ import annotations

import math

from shield import cache, places
from shield.detect.judge.memo import memoised
from shield.errors import ShieldError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

VERSION = 1
MODEL_PATH = places.data_path("rules", "judge", "model.json")


class Model:
    """A tree is a leaf's weight or `[feature, threshold, tree if at most, tree if above]`.

    `spelling` gives, for three letters in a row, the eighths of a bit that the third costs to guess.
    """

    __slots__ = ("trees", "spelling", "warn_score", "block_score", "score")

    def __init__(self, weights: dict[str, Any]) -> None:
        self.trees: list[Any] = weights["trees"]
        self.spelling = bytes(weights["spelling"])
        self.warn_score: float = weights["warn_score"]
        self.block_score: float = weights["block_score"]
        self.score = memoised(self._score)

    def _score(self, features: tuple[float, ...]) -> float:
        """How likely the candidate is a credential, from 0 to 1."""
        values = list(map(float, features))  # Python compares two floats fastest
        total = 0.0
        for node in self.trees:
            while type(node) is list:
                feature, threshold, at_most, above = node
                node = at_most if values[feature] <= threshold else above
            total += node
        return 1 / (1 + math.exp(-total))


_loaded: list[Model] = []


def load_model() -> Model:
    if not _loaded:
        _loaded.append(Model(cache.cached("judge-model", cache.stamp(MODEL_PATH), _read)))
    return _loaded[0]


def _read() -> dict[str, Any]:
    import json

    with open(MODEL_PATH, "rb") as file:
        weights: dict[str, Any] = json.load(file)
    if weights.get("version") != VERSION:
        raise ShieldError(f"{MODEL_PATH} is not a version {VERSION} model; reinstall Shield")
    return weights | {"spelling": bytes(weights["spelling"])}
