"""Shell text in, a tree-sitter tree out, with the known gaps of its grammar bridged."""

from __future__ import annotations

from shield.gate import marks
from shield.gate.refusals import past_limit
from shield.gate.shell.grammar import parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from tree_sitter import Node

MAX_COMMAND_BYTES = 1 << 20
# Starts the target of an input redirection that stands for a here-document or a here-string.
HERE_STRING = "\ue003"
# Words that can swallow the next command or a redirection, each with the nodes in which it does that.
_PLAIN_WORDS = {
    b"==": ("command",),
    b"=~": ("command",),
    b"[ ": ("test_command",),
    **dict.fromkeys((b"$ ", b"$\t", b"$\n"), ("simple_expansion",)),
}
# One misreading can hide the next.
_MAX_ROUNDS = 8
# Finding a place in the tree takes time in proportion to the line.
_MAX_PLACES = 500


class Script:
    """Parsed shell text.

    `mended` is true if it parsed only after a rewrite, and `broken` if not even then. `inputs` holds the
    here-documents that the rewrite took out, each as (text, whether it is expanded).
    """

    __slots__ = ("source", "root", "mended", "broken", "inputs")

    def __init__(self, text: str) -> None:
        self.source = marks.encode(text).replace(b"\0", b"")
        if len(self.source) > MAX_COMMAND_BYTES:
            raise past_limit(f"a command of more than {MAX_COMMAND_BYTES >> 20} MiB")
        self.inputs: dict[bytes, tuple[bytes, bool]] = {}
        self.mended = self.broken = not self._parse()
        if self.mended:
            from shield.gate.shell.mend import mend

            self.source = mend(self.source, self.inputs)
            self.broken = not self._parse()

    def _parse(self) -> bool:
        for _ in range(_MAX_ROUNDS):
            self.source = _separate_lines(self.source)
            self.root = parse(self.source)
            if not (places := self._false_syntax()):
                return not self.root.has_error
            pieces = map(slice, [0, *places], [*places, None])
            self.source = b"\\".join(self.source[piece] for piece in pieces)
        self.root = parse(self.source)
        return False

    def _false_syntax(self) -> list[int]:
        """Where the grammar takes a plain word for syntax. A backslash before it tells it better."""
        places = []
        for word, parents in _PLAIN_WORDS.items():
            token = word.strip().decode()
            for place in self._places(word):
                node = self.root.descendant_for_byte_range(place, place + len(token))
                if node and node.type == token and node.parent and node.parent.type in (*parents, "ERROR"):
                    places.append(place)
                if len(places) > _MAX_PLACES:
                    raise past_limit(f"a command with more than {_MAX_PLACES} tests")
        for word in (b"\r#", b"\\\n#"):  # in the middle of a word, `#` starts no comment
            for place in self._places(word):
                node = self.root.descendant_for_byte_range(place + len(word) - 1, place + len(word))
                is_joined = word == b"\r#" or self.source[place - 1 : place].strip()
                if is_joined and node and node.type == "comment" and node.start_byte > place:
                    places.append(node.start_byte)
        return sorted(places)

    def _places(self, word: bytes) -> Iterator[int]:
        place = -1
        while (place := self.source.find(word, place + 1)) >= 0:
            yield place

    def joins_lines(self, spans: list[tuple[int, int]]) -> bool:
        """Whether the words of one command stand on several lines, which only a misreading gives."""
        gaps = (self.source[spans[index - 1][1] : spans[index][0]] for index in range(1, len(spans)))
        return any(gap.replace(b"\\\n", b"").lstrip(b" \t").startswith(b"\n") for gap in gaps)

    def text(self, node: Node) -> bytes:
        return self.source[node.start_byte : node.end_byte]

    def word_spans(self, nodes: Iterable[Node]) -> list[tuple[int, int]]:
        """Where the words are. The grammar splits some, such as `$a/$b.txt`, into several nodes."""
        spans: list[tuple[int, int]] = []
        for node in nodes:
            for start, end in [(node.start_byte, node.end_byte), *self._escaped_blanks(node.end_byte)]:
                if spans and not self.source[spans[-1][1] : start].replace(b"\\\n", b""):
                    spans[-1] = (spans[-1][0], end)
                else:
                    spans.append((start, end))
        return spans

    def _escaped_blanks(self, position: int) -> Iterator[tuple[int, int]]:
        """Those in the white space at a position, which the grammar takes them to be part of."""
        while self.source.startswith((b" ", b"\t", b"\\ ", b"\\\t", b"\\\n"), position):
            if self.source.startswith((b"\\ ", b"\\\t"), position):
                yield position, position + 2
            position += 2 if self.source[position] == ord("\\") else 1


def _separate_lines(source: bytes) -> bytes:
    """The grammar joins a line that starts with a backslash to the one before, continued or not."""
    if b"\n\\" not in source:
        return source
    lines = source.split(b"\n")
    for number in range(1, len(lines)):
        before = lines[number - 1]
        if lines[number].startswith(b"\\") and (len(before) - len(before.rstrip(b"\\"))) % 2 == 0:
            lines[number] = b" " + lines[number]
    return b"\n".join(lines)


def is_quoted(delimiter: bytes) -> bool:
    """Whether a here-document with this delimiter is taken literally."""
    return any(quote in delimiter for quote in b"'\"\\")
