"""Evaluating a `find` expression on the files that are there. An unmodelled test may go either way."""

from __future__ import annotations

import os

from shield.gate import marks, paths
from shield.gate.refusals import past_limit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

    # ("and" | "or" | "not", operands), ("action", index), or (test, argument).
    Term = tuple[str, Any]
    # A file's name as find prints it, its path, and whether it is a folder.
    Entry = tuple[str, str, bool]

_MAX_NESTING = 32
_SIZE_UNITS = {"c": 1, "k": 1 << 10, "M": 1 << 20, "G": 1 << 30}
_ACTION_SIZES = {
    "-print": 0,
    "-print0": 0,
    "-ls": 0,
    "-delete": 0,
    "-printf": 1,
    "-fprintf": 2,
} | dict.fromkeys(("-fprint", "-fprint0", "-fls"), 1)
_PLAIN_TESTS = ("-empty", "-readable", "-writable", "-executable", "-nouser", "-nogroup", "-false")
_ALWAYS = ("-true", "-depth", "-d", "-xdev", "-mount", "-follow", "-noleaf", "-daystart", "-quit")


class Expression:
    """`actions` holds (action, its operands), with the implied `-print` if there is no other."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = list(reversed(words))
        self.actions: list[tuple[str, list[str]]] = []
        self._depths = {"-mindepth": 0, "-maxdepth": 1 << 16}
        self._root = self._either(0)
        if not self.actions:
            self._root = ("and", [self._root, self._action("-print", [])])

    def _either(self, depth: int) -> Term:
        if depth > _MAX_NESTING:
            raise past_limit(f"a find expression that nests more than {_MAX_NESTING} levels deep")
        alternatives: list[list[Term]] = [[]]
        negated = False
        while self._words and ((word := self._words.pop()) != ")" or not depth):
            if word in ("-o", "-or", ","):
                alternatives.append([])
            elif word in ("!", "-not"):
                negated = not negated
            elif word not in ("-a", "-and"):
                term = self._either(depth + 1) if word == "(" else self._primary(word)
                alternatives[-1].append(("not", term) if negated else term)
                negated = False
        return "or", [("and", terms) for terms in alternatives]

    def _primary(self, word: str) -> Term:
        if word.startswith(("-exec", "-ok")) and word != "-executable":
            operands: list[str] = []
            while self._words and (operand := self._words.pop()) != ";":
                if operand == "+" and operands[-1:] == ["{}"]:
                    break
                operands.append(operand)
            return self._action(word, operands)
        if word in _ACTION_SIZES:
            return self._action(word, [self._words.pop() for _ in range(_ACTION_SIZES[word]) if self._words])
        takes_value = self._words and word not in (*_PLAIN_TESTS, *_ALWAYS, "-prune")
        value = self._words.pop() if takes_value else ""
        if word in self._depths and value.isdecimal():
            self._depths[word], word = int(value[:9]), "-true"
        return word, value

    def _action(self, word: str, operands: list[str]) -> Term:
        self.actions.append((word, operands))
        return "action", len(self.actions) - 1

    def select(self, action: int, top: str, path: str, follow_links: bool) -> Iterator[str]:
        """The names below `top`, which is at `path`, for which an action may run."""
        chosen: list[str] = []

        def visit(file: str, is_folder: bool) -> bool:
            below = paths.relative(file, path)
            name, depth = (f"{top.rstrip('/')}/{below}", below.count("/") + 1) if below else (top, 0)
            reached: set[object] = set()
            if depth >= self._depths["-mindepth"]:
                _evaluate(self._root, (name, file, is_folder), reached, True)
            if action in reached:
                chosen.append(name)
            return is_folder and depth < self._depths["-maxdepth"] and "-prune" not in reached

        if not marks.is_known(top):
            yield top
        elif visit(path, os.path.isdir(path)):
            for _ in paths.walk(path, visit, follow_links):
                pass
        yield from chosen


def _evaluate(term: Term, entry: Entry, reached: set[object], surely: bool) -> bool | None:
    """True, False, or None for "may be either". `surely` is false below a test that gave None."""
    kind, value = term
    if kind in ("and", "or"):
        decisive, result = kind == "or", kind == "and"
        is_certain = True
        for operand in value:
            outcome = _evaluate(operand, entry, reached, surely and is_certain)
            if outcome is decisive:
                return decisive
            is_certain &= outcome is not None
        return result if is_certain else None
    if kind == "not":
        outcome = _evaluate(value, entry, reached, surely)
        return None if outcome is None else not outcome
    if kind == "action":
        reached.add(value)
        return None
    if kind == "-prune" and surely:
        reached.add(kind)
    return _test(kind, value, *entry)


def _test(kind: str, value: str, name: str, file: str, is_folder: bool) -> bool | None:
    if kind in _ALWAYS or kind == "-prune":
        return True
    if not marks.is_known(value):
        return None
    if kind == "-type" and value in ("f", "d"):
        return is_folder == (value == "d")
    if kind == "-type" and value == "l":
        return os.path.islink(file)
    if kind in ("-empty", "-size") and not is_folder and os.path.lexists(file):
        return _has_size(os.lstat(file).st_size, value or "0")
    if kind in ("-iname", "-ipath"):
        kind, value, name = "-" + kind[2:], value.lower(), name.lower()
    if kind == "-name":
        return paths.wildcard(value.replace("\\", ""), name.rpartition("/")[2])
    return paths.wildcard(value, name) if kind in ("-path", "-wholename") else None


def _has_size(size: int, wanted: str) -> bool | None:
    """`-size` rounds up to its unit, and takes `+` for more and `-` for less."""
    number = wanted.lstrip("+-").rstrip("ckMG")
    if not number.isdecimal():
        return None
    units, limit = -(-size // _SIZE_UNITS.get(wanted[-1], 512)), int(number[:18])
    return {"+": units > limit, "-": units < limit}.get(wanted[0], units == limit)
