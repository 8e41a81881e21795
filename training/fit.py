"""Fitting the trees, and writing them as the plain data that the judge reads."""

from __future__ import annotations

from typing import Any

import lightgbm
import numpy as np

from shield.detect.judge.model import VERSION, Model
from training.rows import Row

SEED = 1
_BLOCK_SCORE = 0.6
_ROUNDS = 64
_PARAMETERS = {
    "objective": "binary",
    "learning_rate": 0.16,
    "num_leaves": 31,
    "max_depth": 8,
    "min_data_in_leaf": 15,
    "min_sum_hessian_in_leaf": 0.5,
    "feature_fraction_bynode": 0.25,
    "lambda_l2": 3.0,
    "max_bin": 63,
    "use_missing": False,
    "seed": SEED,
    "deterministic": True,
    "force_row_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
# Evidence that may only count one way, whatever a few repositories suggest.
_DIRECTIONS = {
    **dict.fromkeys(("bits", "switches", "qualifier", "account_near"), 1),
    **dict.fromkeys(("instructing", "suffix", "path_translation", "digests_above"), -1),
}


def matrix(rows: list[Row]) -> Any:
    return np.array([list(row.features.values()) for row in rows], dtype=float)


def fit(rows: list[Row]) -> lightgbm.Booster:
    names = list(rows[0].features)
    data = lightgbm.Dataset(
        matrix(rows), [row.truth for row in rows], weight=[row.weight for row in rows], feature_name=names
    )
    directions = {"monotone_constraints": [_DIRECTIONS.get(name, 0) for name in names]}
    return lightgbm.train(_PARAMETERS | directions, data, _ROUNDS)


def weights_of(booster: lightgbm.Booster, spelling: bytes, warn_score: float) -> dict[str, Any]:
    dump = booster.dump_model()
    return {
        "version": VERSION,
        "warn_score": warn_score,
        "block_score": max(_BLOCK_SCORE, warn_score),
        "features": dump["feature_names"],
        "trees": [_plain(tree["tree_structure"]) for tree in dump["tree_info"]],
        "spelling": list(spelling),
    }


def check_export(booster: lightgbm.Booster, weights: dict[str, Any], rows: list[Row]) -> None:
    """The judge's own arithmetic on the rounded weights must give LightGBM's scores."""
    model = Model(weights)
    scores = np.array([model.score(tuple(row.features.values())) for row in rows])
    if (np.abs(scores - booster.predict(matrix(rows))) > 0.001).any():
        raise SystemExit("the exported trees disagree with LightGBM")


def _plain(node: dict[str, Any]) -> Any:
    if "leaf_value" in node:
        return round(node["leaf_value"], 4)
    return [
        node["split_feature"],
        node["threshold"],
        _plain(node["left_child"]),
        _plain(node["right_child"]),
    ]
