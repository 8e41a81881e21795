"""Train the judge, and measure it on repositories that it was not trained on."""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from random import Random

from shield.detect.judge.model import MODEL_PATH
from training.creddata import Labels
from training.fit import SEED, check_export, fit, weights_of
from training.generated import Generator
from training.projects import common_words, passages, project_rows
from training.rows import files_in
from training.spelling import fit_spelling
from training.validation import cross_validate

_GENERATED_ROWS = 20_000
_SPELLING_SAMPLE = 20_000  # bytes of each file
_RESULTS = Path(__file__).parent / "validation.json"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that `python -m training.export` filled")
    data = parser.parse_args().data
    labels = Labels(data / "creddata")
    projects = sorted((data / "projects").iterdir())

    heads = [[text[:_SPELLING_SAMPLE] for _, text in files_in(project)] for project in projects]
    spelling = fit_spelling(heads)
    generator = Generator(SEED, common_words(heads), passages(heads, Random(SEED)))
    rows = labels.rows(spelling)
    rows += [row for project in projects for row in project_rows(project, spelling)]
    rows += generator.rows(_GENERATED_ROWS, spelling)

    warn_score, figures = cross_validate(rows, labels, spelling)
    booster = fit(rows)
    weights = weights_of(booster, spelling, warn_score)
    check_export(booster, weights, rows)
    Path(MODEL_PATH).write_text(json.dumps(weights, separators=(",", ":")) + "\n", encoding="utf-8")
    counts = {
        source: sum(row.source == source for row in rows) for source in ("creddata", "projects", "generated")
    }
    report = json.dumps({"rows": counts, "warn_score": warn_score, **figures}, indent=2)
    _RESULTS.write_text(report + "\n", encoding="utf-8")
    print(report)


if __name__ == "__main__":
    main()
