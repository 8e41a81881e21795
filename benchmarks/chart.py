"""Draw docs/peers.svg from the saved results: `python -m benchmarks.chart`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

HERE = Path(__file__).parent
CHART = HERE.parent / "docs" / "peers.svg"
SCANNERS = ("shield", "betterleaks", "gitleaks", "kingfisher", "detect-secrets")
OURS, THEIRS = "#1a66c2", "#a9b0b8"


def saved(name: str) -> Any:
    return json.loads((HERE / "results" / f"{name}.json").read_text(encoding="utf-8"))


def panels() -> list[tuple[str, str, dict[str, float]]]:
    """Each panel's title, the format of its labels, and its value for each scanner."""
    speed, accuracy = saved("speed"), saved("accuracy")
    histories = [table for name, table in speed.items() if name.startswith("history")]
    commits = accuracy["held_out"]["total"]
    return [
        (
            "Added to a 50-line commit (less is better)",
            "{:.0f} ms",
            {name.removesuffix("-hook"): row["ms"] for name, row in speed["commit, 50 lines"].items()},
        ),
        (
            f"Scanning {len(histories)} whole histories (less is better)",
            "{:.1f} s",
            {name: sum(table[name]["ms"] for table in histories) / 1000 for name in histories[0]},
        ),
        (
            "CredData F1 of blocks (more is better)",
            "{:.2f}",
            {name: rows["block_core"]["f1"] for name, rows in accuracy["creddata"].items()},
        ),
        (
            f"Blocked, of {commits['commits']:,} commits (less is better)",
            "{:.0f}",
            {name: commits[name]["blocked"] for name in SCANNERS if name in commits},
        ),
    ]


def main() -> None:
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "shield"})
    figure = Figure(figsize=(10, 4.6), layout="constrained")
    for axes, (title, label, values) in zip(figure.subplots(2, 2).flat, panels(), strict=True):
        names = [name for name in SCANNERS if name in values]
        colours = [OURS if name == "shield" else THEIRS for name in names]
        axes.bar_label(
            axes.barh(names, [values[name] for name in names], color=colours), fmt=label, padding=3
        )
        axes.set_title(title, loc="left", fontsize=11)
        axes.invert_yaxis()
        axes.margins(x=0.15)
        axes.set_xticks([])
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    figure.savefig(CHART, metadata={"Date": None})


if __name__ == "__main__":
    main()
