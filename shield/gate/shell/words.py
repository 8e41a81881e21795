"""Word expansion: quotes, parameters, substitutions, braces, splitting and globs.

tree-sitter says where words and substitutions are. What is inside a word is read here, from the source,
because the grammar drops or misreads some of it: backquotes in here-documents, for one.
"""

from __future__ import annotations

from shield import leanre
from shield.gate import marks, paths
from shield.gate.shell import walk
from shield.gate.shell.syntax import Script

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from re import Match

    from tree_sitter import Node

    from shield.gate.shell.state import Shell

_SPECIAL = b"\\'\"$`<>"
_NAME = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
_BRACKETED = ("command_substitution", "process_substitution", "arithmetic_expansion", "expansion")
_ESCAPED = {ord(char): "\\" + char for char in "\\{},*?[]"}
# An unquoted expansion is split and globbed, but its braces are plain.
_PLAIN_BRACES = {ord(char): "\\" + char for char in "\\{},"}
# Keeps an empty quoted word from vanishing.
_QUOTE = "\ue004"
# Where a piece of a word comes from.
_LITERAL, _QUOTED, _EXPANDED = range(3)
# Stands for the `$` of a name that braces may still lengthen: `$a{x,y}` is `$ax $ay`.
_PENDING, _NAME_END = "\ue005", "\ue006"


class Expander:
    """Expands the words of one script in one shell. Substitutions are analysed as they are met."""

    def __init__(self, shell: Shell, script: Script, loads_variables: bool = False) -> None:
        self.shell = shell
        self.script = script
        self.source = script.source
        # True for the words of `export` or `env`, where `$(cat .env)` sets variables and shows nothing.
        self.loads_variables = loads_variables

    def words(self, spans: Iterable[tuple[int, int]]) -> list[str]:
        return [word for start, end in spans for word in self._fields(start, end)]

    def text(self, start: int, end: int, in_quotes: bool = False) -> str:
        """A stretch of source as one text, as in an assignment or a here-document."""
        return self.shell.line.count("".join(text for text, _ in self._pieces(start, end, in_quotes)))

    def _fields(self, start: int, end: int) -> Iterator[str]:
        separators = self.shell.variables.get("IFS") or " \t\n"
        splitting = _PLAIN_BRACES | dict.fromkeys(map(ord, marks.known_part(separators)), marks.FIELD)
        pattern = ""
        for text, origin in self._pieces(start, end, False, b"{" in self.source[start:end]):
            if origin == _QUOTED:
                text = _QUOTE + text.translate(_ESCAPED)
            elif origin == _EXPANDED:
                text = _NAME_END + text.translate(splitting)
            pattern += text
        alternatives = paths.braces(self.shell.line.count(pattern))
        if alternatives == [marks.UNKNOWN] and "," in pattern:
            self.shell.effects.unchecked = "braces give too many words"
        for alternative in alternatives:
            first, *named = alternative.split(_PENDING)
            for piece in named:
                rest = piece.lstrip(_NAME.decode())
                first += self._value(piece[: len(piece) - len(rest)]).translate(splitting) + rest
            alternative = first.replace(_NAME_END, "")
            for field in self.shell.line.count(alternative).split(marks.FIELD):
                if field:
                    yield from self._glob(field.replace(_QUOTE, ""))

    def _glob(self, field: str) -> list[str]:
        if not any(char in field for char in "\\*?["):
            return [field]
        plain, pattern, is_pattern = [], [], False
        characters = iter(field)
        for char in characters:
            if char == "\\":
                char = next(characters, "")
                pattern.append(f"[{char}]" if char and char in "*?[" else char)
            else:
                is_pattern |= char in "*?" or (char == "]" and "[" in field)
                pattern.append(char)
            plain.append(char)
        if is_pattern and "://" not in field and len(field) < paths.MAX_PATH_LENGTH:
            wanted = _without_classes(marks.known_part("".join(pattern)).replace("[^", "[!"))
            if wanted.startswith("~"):
                wanted = self.shell.path(wanted)
            if marks.is_known(field) and (
                found := paths.glob(wanted, self.shell.cwd, self.shell.globs_hidden)
            ):
                self.shell.line.listed.update(found)
                return found
        return ["".join(plain)]

    def _pieces(
        self, position: int, end: int, in_quotes: bool, has_braces: bool = False
    ) -> Iterator[tuple[str, int]]:
        """`in_quotes` starts true for a here-document, in which quotation marks are plain."""
        source, is_document = self.source, in_quotes
        while position < end:
            start, char = position, source[position : position + 1]
            following = source[position + 1 : min(position + 2, end)]
            if char == b"\\":
                position += 2 if following.isascii() else 1
                if in_quotes and following not in (b"$", b"`", b"\\", b"\n", b'"'):
                    yield "\\", _QUOTED
                if following != b"\n" and following.isascii():
                    yield following.decode(), _QUOTED
            elif char == b'"' and not is_document:
                position, in_quotes = position + 1, not in_quotes
                yield "", _QUOTED
            elif char == b"'" and not in_quotes:
                position = self._closing(b"'", start + 1, end, escapes=False) + 1
                yield _decode(source[start + 1 : position - 1]), _QUOTED
            elif char + following == b"$'" and not in_quotes:
                position = self._closing(b"'", start + 2, end) + 1
                yield unescape(_decode(source[start + 2 : position - 1])), _QUOTED
            elif char + following == b'$"' and not in_quotes:
                position += 1
            elif char == b"$" and has_braces and not in_quotes and (following.isalpha() or following == b"_"):
                position += 1
                yield _PENDING, _LITERAL
            elif char in b"$`" or (char in b"<>" and following == b"(" and not in_quotes):
                with self.shell.line:
                    text, position = self._expansion(start, end)
                yield text, _QUOTED if in_quotes else _EXPANDED
            else:
                position += 1
                while position < end and source[position] not in _SPECIAL:
                    position += 1
                yield _decode(source[start:position]), _QUOTED if in_quotes else _LITERAL

    def _closing(self, quote: bytes, position: int, end: int, escapes: bool = True) -> int:
        while position < end and self.source[position] != quote[0]:
            position += 2 if escapes and self.source[position] == ord("\\") else 1
        return min(position, end)

    def _expansion(self, start: int, end: int) -> tuple[str, int]:
        """The value of the expansion at `start`, and where it ends."""
        source = self.source
        if source[start] == ord("`"):
            close = self._closing(b"`", start + 1, end)
            inner = source[start + 1 : close].replace(b"\\`", b"`").replace(b"\\$", b"$")
            output = walk.run_text(self.shell.fork(), _decode(inner.replace(b"\\\\", b"\\")))
            return output.text().rstrip("\n"), close + 1
        following = source[start + 1 : min(start + 2, end)]
        if following in (b"(", b"{"):
            return self._bracketed(start, end)
        close = start + 1
        if following and following in b"0123456789@*#?$!-":
            close += 1
        else:
            while close < end and source[close] in _NAME:
                close += 1
        if close == start + 1:
            return "$", close
        return self._value(source[start + 1 : close].decode()), close

    def _value(self, name: str) -> str:
        value = self.shell.value(name)
        return marks.UNKNOWN if value is None else value

    def _bracketed(self, start: int, end: int) -> tuple[str, int]:
        if node := _bracketed_node(self.script, start):
            return self._evaluate(node), node.end_byte
        # The grammar misses an expansion that follows indentation in a here-document: parse it alone.
        close = start
        while close < end:
            close = self.source.find(b"\n", 2 * close - start + 1, end)  # twice as much each round
            close = end if close < 0 else close
            with self.shell.line:
                alone = Script(self.shell.line.count(": " + _decode(self.source[start:close])))
            if node := _bracketed_node(alone, 2):
                return Expander(self.shell, alone)._evaluate(node), start + node.end_byte - 2
        self.shell.effects.unchecked = "a substitution does not parse"
        return marks.UNKNOWN, start + 2

    def _evaluate(self, node: Node) -> str:
        shell = self.shell
        if node.type == "expansion":
            from shield.gate.shell.parameters import expand_parameter

            return expand_parameter(self, self.source.index(b"${", node.start_byte) + 2, node.end_byte - 1)
        if node.type == "arithmetic_expansion":
            self.text(self.source.index(b"((", node.start_byte) + 2, node.end_byte - 2, True)
            return "0"
        output = walk.Walker(shell.fork(), self.script).block(node.named_children)
        if node.type == "process_substitution":
            name = f"/dev/fd/{100 + len(shell.line.pipes)}"
            shell.line.pipes[name] = output
            return name
        if self.loads_variables and output.reads:
            from shield.gate.programs.environment import load_variables

            load_variables(shell, output)
            return "_="
        output.release()
        return output.text().rstrip("\n")


def _bracketed_node(script: Script, start: int) -> Node | None:
    opening = script.root.descendant_for_byte_range(start, start + 2)
    node = opening.parent if opening and not opening.is_named else None
    return node if node and node.type in _BRACKETED and not node.has_error else None


def _without_classes(pattern: str) -> str:
    """Widen `[[:alpha:]]`, which Python's glob does not know, to any character."""
    if "[:" not in pattern:
        return pattern

    return leanre.constant(r"\[[^\[\]]*\[:\w+:\][^\[\]]*\]").sub("?", pattern)


def _decode(source: bytes) -> str:
    return source.decode("utf-8", "replace")


def unescape(text: str) -> str:
    """Resolve the backslash escapes of `$'...'`, `printf` and `echo -e`."""
    if "\\" not in text:
        return text

    def resolve(found: Match[str]) -> str:
        code = found[1]
        if code[0] in "xuU" and len(code) > 1:
            return marks.encode(chr(min(int(code[1:], 16), 0x10FFFF))).decode()
        if code[0] in "01234567":
            return chr(int(code, 8))
        return {"n": "\n", "t": "\t", "r": "\r", "e": "\x1b", "\\": "\\", "'": "'", '"': '"'}.get(
            code, found[0]
        )

    digit = "[0-9A-Fa-f]"
    escape = leanre.constant(rf"\\(x{digit}{{1,2}}|u{digit}{{1,4}}|U{digit}{{1,8}}|0?[0-7]{{1,3}}|.)")
    return escape.sub(resolve, text)
