"""Cross-validation by whole repositories. Neither a fold's trees nor its threshold have seen it."""

from __future__ import annotations

from random import Random
from unittest import mock

from shield.detect.detector import Detector
from shield.detect.judge.model import Model
from shield.model import BLOCK
from training.creddata import Labels, Place, Tally
from training.fit import SEED, fit, matrix, weights_of
from training.rows import Row

FOLDS = 5
_THRESHOLDS = (0.25, 0.3, 0.35, 0.4, 0.45, 0.5)
# Warnings are rationed, so the quietest threshold wins among those this close to the best F1.
_F1_TOLERANCE = 0.002


def cross_validate(
    rows: list[Row], labels: Labels, spelling: bytes
) -> tuple[float, dict[str, dict[str, float]]]:
    """The warning threshold for a model of all the rows, and the detector's figures on held-out folds."""
    findings: list[tuple[Place, str]] = []
    for held_out in _folds(rows, labels):
        training = [row for row in rows if row.group not in held_out]
        model = Model(weights_of(fit(training), spelling, _choose_threshold(training, labels)))
        with mock.patch("shield.detect.judge.model.load_model", return_value=model):
            findings += _scan(labels, held_out)
    blocks = [place for place, level in findings if level == BLOCK]
    return _choose_threshold(rows, labels), {
        "block_core": labels.tally(blocks, core=True).figures(),
        "secrets": labels.tally([place for place, _ in findings], core=False).figures(),
    }


def _folds(rows: list[Row], labels: Labels) -> list[set[str]]:
    """Labelled repositories and other projects are each dealt out evenly. Generated rows are in no fold."""
    labelled = sorted({file.partition("/")[0] for file in labels.files})
    others = sorted({row.group for row in rows if row.source == "projects"})
    rng = Random(SEED)
    groups = rng.sample(labelled, len(labelled)) + rng.sample(others, len(others))
    return [set(groups[fold::FOLDS]) for fold in range(FOLDS)]


def _choose_threshold(rows: list[Row], labels: Labels) -> float:
    scored: list[tuple[float, bool]] = []
    for held_out in _folds(rows, labels):
        if tested := [row for row in rows if row.group in held_out and row.source == "creddata"]:
            scores = fit([row for row in rows if row.group not in held_out]).predict(matrix(tested))
            scored += zip(scores, [row.truth for row in tested], strict=True)
    f1 = {threshold: _tally(scored, threshold).figures()["f1"] for threshold in _THRESHOLDS}
    return max(threshold for threshold in _THRESHOLDS if f1[threshold] >= max(f1.values()) - _F1_TOLERANCE)


def _tally(scored: list[tuple[float, bool]], threshold: float) -> Tally:
    reported = [truth for score, truth in scored if score >= threshold]
    return Tally(sum(reported), reported.count(False), sum(truth for _, truth in scored) - sum(reported))


def _scan(labels: Labels, repositories: set[str]) -> list[tuple[Place, str]]:
    detector = Detector()
    findings = []
    for file in labels.files:
        repository, _, path = file.partition("/")
        if repository in repositories:
            text = (labels.folder / file).read_bytes()
            for match in detector.find(text, path):
                findings.append(((file, text.count(b"\n", 0, match.start) + 1), match.level))
    return findings
