"""Generated rows: each syntax, with credentials and with their stand-ins, amid lines of real projects."""

from __future__ import annotations

import base64
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from random import Random

from shield.detect.examples import expand
from training import values
from training.rows import Row, described

_PARTS = tomllib.loads((Path(__file__).parent / "generation.toml").read_text(encoding="utf-8"))
_FILLERS = _PARTS["fillers"]
_SLOT = re.compile("NAME|VALUE|HOST|(?<!CREATE )USER(?!=)")
_CASES = {"WORD": str.lower, "TITLE": str.title, "UPPER": str.upper}
_WEIGHT = 0.05
# People do use some stand-ins as passwords, so these must not drown the labelled rows.
_STAND_IN_WEIGHT = 0.015


class Generator:
    """`words` are common words, and `passages` are short runs of lines from real files."""

    def __init__(self, seed: int, words: list[str], passages: list[bytes]) -> None:
        self._rng = Random(seed)
        self._words = words
        self._passages = passages

    def rows(self, count: int, spelling: bytes) -> Iterator[Row]:
        for _ in range(count):
            truth = self._rng.random() < 0.6
            path, text, value = self.sample(truth)
            for candidate, features in described(text, path, spelling):
                if candidate.value == value:
                    yield Row(
                        "generated", "", candidate, features, truth, _WEIGHT if truth else _STAND_IN_WEIGHT
                    )
        for _ in range(count // 6):
            line = expand(self._with_words(self._rng.choice(_PARTS["lookalikes"]["lines"])), self._rng)
            path = self._path(self._rng.choice(("json", "yml", "ts", "py")))
            before = self._before()
            for candidate, features in described(before + line.encode() + b"\n", path, spelling):
                if candidate.start > len(before):
                    yield Row("generated", "", candidate, features, False, _WEIGHT)

    def sample(self, truth: bool) -> tuple[str, bytes, bytes]:
        """A path, a text and the value in it."""
        rng = self._rng
        extension = rng.choice(list(_PARTS["templates"]))
        kind = rng.choices(("password", "secret", "vague", "basic", "bytes"), (38, 48, 9, 4, 1))[0]
        name = self._name(kind if kind in _PARTS["names"] else "secret")
        template = rng.choice(_PARTS["templates"][extension])
        if kind == "basic" or (kind in _PARTS["unnamed"] and rng.random() < 0.2):
            template = rng.choice(_PARTS["unnamed"][kind])
        value = self._credential(kind) if truth else self._stand_in(name)
        if not truth and "NAME" in template and rng.random() < 0.1:
            name, value = self._name("other"), values.random_key(rng)
        if kind == "basic":
            value = base64.b64encode(f"{rng.choice(_FILLERS['users'])}:{value}".encode()).decode()
        if kind == "bytes":
            template = "uint8_t NAME[] = { VALUE };"
        slots = {
            "NAME": self._styled(name),
            "VALUE": value,
            "USER": rng.choice(_FILLERS["users"]),
            "HOST": rng.choice(_FILLERS["hosts"]),
        }
        line = _SLOT.sub(lambda slot: slots[slot[0]], template).encode()
        return self._path(extension), self._before() + line + b"\n", value.encode()

    def _before(self) -> bytes:
        passage = self._rng.choice(self._passages) if self._rng.random() < 0.7 else b""
        if self._rng.random() < 0.15:
            passage += expand(self._rng.choice(_FILLERS["neighbours"]), self._rng).encode() + b"\n"
        return passage

    def _name(self, kind: str) -> str:
        name: str = self._rng.choice(_PARTS["names"][kind])
        prefix = self._word() + " " if kind != "vague" and self._rng.random() < 0.2 else ""
        return prefix + name.replace("VENDOR", self._word())

    def _word(self) -> str:
        return self._rng.choice(self._words)

    def _styled(self, phrase: str) -> str:
        words = phrase.split()
        camel = words[0] + "".join(word.title() for word in words[1:])
        snake = "_".join(words)
        return self._rng.choice(
            (snake, snake, snake.upper(), snake.upper(), camel, camel[0].upper() + camel[1:], "-".join(words))
        )

    def _path(self, extension: str) -> str:
        if self._rng.random() < 0.15:
            return ""
        extension = self._rng.choices((extension, "md", "txt", "env.example"), (85, 7, 5, 3))[0]
        return f"{self._rng.choice(_FILLERS['folders'])}main.{extension}"

    def _credential(self, kind: str) -> str:
        if kind == "bytes":
            return values.byte_list(self._rng)
        if kind == "vague":
            return values.random_key(self._rng)
        make = values.random_secret if kind == "secret" else values.random_password
        return make(self._rng, self._words)

    def _stand_in(self, name: str) -> str:
        rng = self._rng
        choice = rng.random()
        if choice < 0.15:
            return values.masked(rng)
        if choice < 0.6:
            return self._styled(self._with_words(rng.choice(_FILLERS["stand_ins"])).replace("NAME", name))
        return self._with_words(rng.choice(_FILLERS["references"])).replace("NAME", self._styled(name))

    def _with_words(self, template: str) -> str:
        return re.sub("|".join(_CASES), lambda slot: _CASES[slot[0]](self._word()), template)
