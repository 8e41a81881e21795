"""Sorting a command's words into flags, option values and operands, as its own parser would."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from shield.gate.shell.specs import Spec

# The operand roles after which the words belong to another program.
_FINAL_ROLES = ("command", "rest")


class Arguments:
    """`values` pairs each option value and operand with its role. `rest` is what follows a final operand."""

    def __init__(self, spec: Spec, words: Sequence[str], stop_at_operand: bool = False) -> None:
        self.spec = spec
        self.flags: set[str] = set()
        self.values: list[tuple[str, str]] = []
        self.operands: list[str] = []
        self.rest: list[str] = []
        self.spellings: set[str] = set()
        # How many operands stand before `--`, if it is there.
        self.separator: int | None = None
        remaining = iter(words)
        for word in remaining:
            if self.separator is None and word == "--":
                self.separator = len(self.operands)
            elif self.separator is None and ((word.startswith("-") and word != "-") or word in spec.flags):
                self._option(word, remaining)
                if self.values and self.values[-1][0] == "module":  # as in `python -m pytest -x`
                    self.rest = list(remaining)
            elif stop_at_operand or self._role(len(self.operands)) in _FINAL_ROLES:
                self.rest = [word, *remaining]
            else:
                self.operands.append(word)
        # An option such as `grep -e` takes the place of the first operand.
        given = spec.operands[0] == "program" and bool(self.all("program", "program-file"))
        self.values += [(self._role(index + given), word) for index, word in enumerate(self.operands)]

    def all(self, *roles: str) -> list[str]:
        return [value for role, value in self.values if role in roles]

    def last(self, role: str, default: str = "") -> str:
        return [default, *self.all(role)][-1]

    def _role(self, index: int) -> str:
        return self.spec.operands[min(index, len(self.spec.operands) - 1)]

    def _option(self, word: str, remaining: Iterator[str]) -> None:
        spec = self.spec
        name, equals, value = word.partition("=")
        is_listed = name in spec.options or name in spec.flags
        if name.startswith("--") or "long-options" in spec.traits or (is_listed and len(name) > 2):
            self._take(name if is_listed else self._completed(name), value if equals else None, remaining)
            return
        self.spellings.add(word)
        for position, letter in enumerate(word[1:], 2):
            spelling = "-" + letter
            if spelling in spec.options or spelling in spec.attached:
                self._take(spelling, word[position:] or None, remaining)
                return
            self._take(spelling, None, remaining)

    def _completed(self, name: str) -> str:
        """The listed option that an abbreviation stands for."""
        listed = (*self.spec.flags, *self.spec.options) if name.startswith("--") else ()
        return next((spelling for spelling in listed if spelling.startswith(name)), name)

    def _take(self, spelling: str, value: str | None, remaining: Iterator[str]) -> None:
        spec = self.spec
        role, spellings = spec.flags.get(spelling) or spec.options.get(spelling) or ("", [spelling])
        self.spellings.update(spellings)
        if spelling in spec.flags:
            self.flags.update(role.split())
        elif spelling in spec.options:
            for each in role.split():
                value = next(remaining, "") if value is None else value
                self.values.append((each, value))
                self.spellings.update(f"{name}={value}" for name in spellings)
                value = None
        if value is not None:
            self.spellings.add(f"{spelling}={value}")
