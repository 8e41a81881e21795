import json

import pytest

from training.creddata import Labels, Tally


@pytest.fixture
def labels(tmp_path):
    rows = [
        ("app.py", 1, 1, True, "Token"),
        ("app.py", 2, 2, True, "Password"),
        ("app.py", 3, 3, True, "UUID"),
        ("app.py", 4, 6, False, "Key"),
        ("AppTest.java", 1, 1, True, "Token"),
        ("AppTest.java", 2, 9, True, "PEM Private Key"),
    ]
    fields = ("path", "line_start", "line_end", "truth", "category")
    common = {"repo": "r", "value_start": None, "value_end": None}
    lines = [json.dumps(common | dict(zip(fields, row, strict=True))) for row in rows]
    (tmp_path / "labels.jsonl").write_text("\n".join(lines))
    return Labels(tmp_path)


def test_the_core_leaves_out_passwords_and_generic_values_in_tests(labels):
    assert labels.tally([], core=True) == Tally(found=0, wrong=0, missed=2)
    assert labels.tally([], core=False) == Tally(found=0, wrong=0, missed=4)


def test_a_true_label_outside_the_slice_counts_neither_way(labels):
    assert labels.tally([("r/app.py", 2), ("r/app.py", 3)], core=True) == Tally(found=0, wrong=0, missed=2)


def test_a_label_of_several_lines_counts_once_and_unlabelled_lines_are_wrong(labels):
    findings = [
        ("r/AppTest.java", 3),
        ("r/AppTest.java", 4),
        ("r/app.py", 4),
        ("r/app.py", 5),
        ("r/app.py", 20),
    ]
    tally = labels.tally(findings, core=True)
    assert tally == Tally(found=1, wrong=2, missed=1)
    assert tally.figures() == {"precision": 0.333, "recall": 0.5, "f1": 0.4}
