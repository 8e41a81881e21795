"""Samsung's CredData labels: reading them, learning from them and scoring findings against them."""

from __future__ import annotations

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from shield.detect.judge.levels import is_random
from training.rows import Row, described

# A file under the set's folder, and a line in it.
Place = tuple[str, int]

_USUAL_DUMMIES = 40  # in one repository
_NO_SECRET = {
    "Nonce",
    "Salt",
    "AWS S3 Bucket",
    "Firebase Domain",
    "Tencent WeChat API App ID",
    "Twilio Credentials",
}
_ALWAYS_CORE = {
    *("PEM Private Key", "BASE64 Private Key", "BASE64 encoded PEM Private Key", "JWK", "NKEY Seed"),
    *(
        "AWS Multi",
        "Google Multi",
        "Google API Key",
        "Google OAuth Access Token",
        "Google OAuth Refresh Token",
    ),
    *("Slack Token", "Stripe Credentials", "MailGun API Key", "Akamai Credentials", "Docker Swarm Token"),
    *("Github Classic Token", "Anthropic API Key", "Perplexity API Key", "Postman Credentials"),
    *("Grafana Provisioned API Key", "Grafana Service Account Token"),
}
_HEADERS = {"Basic Authorization", "Bearer Authorization"}
_PASSWORDS = {"Password", "SQL Password", "CMD Password", "CURL User Password", "URL Credentials"}
# Part of the measure's definition, so deliberately not the judge's own list.
_TEST_WORD = re.compile(
    r"\b(?:(?:test|spec|fixture|mock|stub|cassette|example|sample|demo|tutorial|doc)s?"
    r"|testing|testdata|e2e|documentation|readme|changelog)\b"
)
_PROSE = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".asciidoc", ".rdoc")


@dataclass
class Unit:
    """The labels that start on one line. `columns` holds where its true values are, if that is marked."""

    file: str
    lines: range
    truth: bool
    secret: bool
    core: bool
    columns: list[range] = field(default_factory=list)


@dataclass
class Tally:
    found: int
    wrong: int
    missed: int

    def figures(self) -> dict[str, float]:
        return {
            "precision": round(self.found / max(self.found + self.wrong, 1), 3),
            "recall": round(self.found / max(self.found + self.missed, 1), 3),
            "f1": round(2 * self.found / max(2 * self.found + self.wrong + self.missed, 1), 3),
        }


class Labels:
    """A folder holding `labels.jsonl` and, under each repository's id, its labelled files."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        starting = defaultdict(list)
        for line in (folder / "labels.jsonl").read_text(encoding="utf-8").splitlines():
            label = json.loads(line)
            starting[f"{label['repo']}/{label['path']}", label["line_start"]].append(label)
        self.units = [_unit(file, first, labels) for (file, first), labels in starting.items()]
        self.files = sorted({unit.file for unit in self.units})
        self._covering: dict[Place, list[Unit]] = defaultdict(list)
        for unit in self.units:
            for number in unit.lines:
                self._covering[unit.file, number].append(unit)

    def tally(self, findings: Iterable[Place], core: bool) -> Tally:
        """Every finding outside a true label is wrong. True labels outside the slice count neither way."""
        found: set[int] = set()
        wrong: set[Place] = set()
        for place in findings:
            here = self._covering.get(place, [])
            if true := [unit for unit in here if unit.truth]:
                found.update(id(unit) for unit in true if (unit.core if core else unit.secret))
            else:
                wrong.add((place[0], min((unit.lines for unit in here), key=len).start) if here else place)
        wanted = sum(unit.core if core else unit.secret for unit in self.units)
        return Tally(len(found), len(wrong), wanted - len(found))

    def rows(self, spelling: bytes) -> list[Row]:
        """Repeated values weigh less, and so do dummies where they abound: neither is learned by heart."""
        rows = [row for file in self.files for row in self._rows_of(file, spelling)]
        repeats = Counter((row.group, row.candidate.value) for row in rows)
        guessable = Counter(row.group for row in rows if not is_random(row.features))
        for row in rows:
            row.weight = repeats[row.group, row.candidate.value] ** -0.6
            if not is_random(row.features):
                row.weight *= max(guessable[row.group] / _USUAL_DUMMIES, 1) ** -0.4
        return rows

    def _rows_of(self, file: str, spelling: bytes) -> Iterator[Row]:
        repository, _, path = file.partition("/")
        text = (self.folder / file).read_bytes()
        for candidate, features in described(text, path, spelling):
            line = text.count(b"\n", 0, candidate.start) + 1
            column = len(
                text[text.rfind(b"\n", 0, candidate.start) + 1 : candidate.start].decode(errors="replace")
            )
            true = [unit for unit in self._covering.get((file, line), []) if unit.truth]
            if not true or any(unit.secret and _marks(unit, column) for unit in true):
                yield Row("creddata", repository, candidate, features, bool(true))


def _marks(unit: Unit, column: int) -> bool:
    return not unit.columns or any(column in columns or column + 8 in columns for columns in unit.columns)


def _unit(file: str, first: int, labels: list[dict[str, Any]]) -> Unit:
    true = [label for label in labels if label["truth"]]
    categories = [set(label["category"].split(":")) for label in true]
    secrets = [kinds for kinds in categories if kinds != {"UUID"} and not kinds & _NO_SECRET]
    return Unit(
        file,
        range(first, max(label["line_end"] for label in true or labels) + 1),
        truth=bool(true),
        secret=bool(secrets),
        core=any(_is_core(file.partition("/")[2], kinds) for kinds in secrets),
        columns=[
            range(label["value_start"], label["value_end"])
            for label in true
            if label["value_end"] and label["value_start"] is not None
        ],
    )


def _is_core(path: str, categories: set[str]) -> bool:
    if {"vendor", "node_modules", "third_party"} & set(path.split("/")[:-1]):
        return False
    if categories & _ALWAYS_CORE or (categories & _HEADERS and "cassette" in path.lower()):
        return True
    words = re.sub(r"_|(?<=[a-z0-9])(?=[A-Z])", " ", path).lower()
    return not (categories & _PASSWORDS or path.lower().endswith(_PROSE) or _TEST_WORD.search(words))
