import json
from pathlib import Path
from random import Random

import pytest

from shield.detect.examples import expand
from shield.detect.judge import model
from shield.detect.judge.candidate import QUOTED, implied
from shield.detect.judge.features import describe
from shield.detect.judge.surprise import measure
from shield.errors import ShieldError

WEIGHTS = json.loads(Path(model.MODEL_PATH).read_text(encoding="utf-8"))


def leaves(node):
    return [leaf for child in node for leaf in leaves(child)] if isinstance(node, list) else [node]


def test_the_weights_were_trained_on_todays_features():
    candidate = implied(QUOTED, b"password", b"anything", 0, 8)
    assert (
        list(describe(candidate, b"anything", frozenset(), model.load_model().spelling))
        == WEIGHTS["features"]
    )


def test_the_weights_are_numbers_only():
    numbers = leaves([value for key, value in WEIGHTS.items() if key != "features"])
    assert {type(number) for number in numbers} == {int, float}


def test_trees_are_summed_through_the_logistic_function():
    trees = [[0, 0.5, -1.0, [1, 2.0, 0.5, 2.0]], 1.0]
    small = model.Model(WEIGHTS | {"trees": trees})
    assert small.score((0.5, 9)) == 0.5
    assert small.score((1, 3)) == pytest.approx(0.9526, abs=1e-4)


def test_a_model_of_another_version_is_refused(tmp_path, monkeypatch):
    path = tmp_path / "model.json"
    path.write_text('{"version": 0}')
    monkeypatch.setattr(model, "MODEL_PATH", str(path))
    monkeypatch.setattr(model, "_loaded", [])
    with pytest.raises(ShieldError, match="not a version 1 model"):
        model.load_model()


@pytest.mark.parametrize(
    "guessable", [b"connectionstring", b"c0nn3ct1onstr1ng", b"abcdefgh12345678", b"x7Qk" * 4]
)
def test_words_counting_and_repeats_are_easier_to_guess_than_noise(guessable):
    spelling = model.load_model().spelling
    noise = expand("{{alnum:16}}", Random(0)).encode()
    assert measure(guessable, spelling).bits < 0.7 * measure(noise, spelling).bits
