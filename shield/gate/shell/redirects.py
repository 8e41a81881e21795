"""Redirections: where a statement's input comes from, and where its output goes."""

from __future__ import annotations

from shield.gate import marks
from shield.gate.call import HIGH, LOW
from shield.gate.effects import APPEND, REPLACE, Part
from shield.gate.shell import access, words
from shield.gate.shell.stream import Stream, joined
from shield.gate.shell.syntax import HERE_STRING, Script, is_quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tree_sitter import Node

    from shield.gate.shell.walk import Walker

KINDS = ("file_redirect", "heredoc_redirect", "herestring_redirect")
_SOCKETS = ("/dev/tcp/", "/dev/udp/")


class Redirections:
    """`stray_words` are arguments that follow a redirection, which the grammar takes for part of it."""

    def __init__(self, walker: Walker, nodes: Sequence[Node]) -> None:
        self.shell = walker.shell
        self.script = walker.script
        self.stdin = walker.stdin
        self.stray_words: list[Node] = []
        # Each as (target, kind of write, whether standard output goes there).
        self._outputs: list[tuple[str, int, bool]] = []
        for node in nodes:
            self._add(node)

    def _add(self, node: Node) -> None:
        expander = words.Expander(self.shell, self.script)
        if node.type == "file_redirect":
            self._add_file(node, expander)
        elif node.type == "herestring_redirect":
            self.stdin = Stream(expander.text(node.named_children[-1].start_byte, node.end_byte) + "\n")
        else:
            self.stray_words += node.children_by_field_name("argument")
            literal = False
            for child in node.children:
                if child.type in KINDS:
                    self._add(child)
                elif child.type == "heredoc_start":
                    literal = is_quoted(self.script.text(child))
                elif child.type == "heredoc_body" and literal:
                    self.stdin = Stream(self.script.text(child).decode("utf-8", "replace"))
                elif child.type == "heredoc_body":
                    self.stdin = Stream(expander.text(child.start_byte, child.end_byte, True))

    def _add_file(self, node: Node, expander: words.Expander) -> None:
        destinations = node.children_by_field_name("destination")
        if not destinations:
            return
        span = self.script.word_spans(destinations)[0]
        self.stray_words += [word for word in destinations if word.start_byte >= span[1]]
        operator = next(child.type for child in node.children if not child.is_named)
        descriptor = node.child_by_field_name("descriptor")
        number = self.script.text(descriptor) if descriptor else b""
        if lifted := self.script.inputs.get(self.script.source[slice(*span)]):
            self.stdin = self._lifted_document(*lifted)
        elif self.script.source.startswith(HERE_STRING.encode(), span[0]):
            self.stdin = Stream(expander.text(*span).removeprefix(HERE_STRING) + "\n")
        else:
            for target in expander.words([span]):
                if "&" in operator[1:] and (target.rstrip("-").isdecimal() or target == "-"):
                    if operator == ">&" and number in (b"", b"1"):
                        self._outputs.append(("/dev/stderr", APPEND, True))
                elif operator.startswith("<") and not target.startswith(_SOCKETS):
                    source = access.read(self.shell, target, self.stdin)
                    if number in (b"", b"0"):
                        self.stdin = source
                else:
                    self._outputs.append(
                        (target, APPEND if ">>" in operator else REPLACE, number in (b"", b"1"))
                    )

    def _lifted_document(self, body: bytes, expands: bool) -> Stream:
        if not expands:
            return Stream(body.decode("utf-8", "replace"))
        script = Script("")
        script.source = body
        return Stream(words.Expander(self.shell, script).text(0, len(body), True))

    def deliver(self, output: Stream) -> Stream:
        """Send a statement's output where it is redirected, and give what is left for the pipe."""
        left = [output]
        for target, kind, is_stdout in self._outputs:
            stream = output if is_stdout else Stream(marks.UNKNOWN)
            if is_stdout:
                left = [output] if target in access.STANDARD_OUTPUT else []
            if target.startswith(_SOCKETS):
                self.shell.effects.grade("a network socket", HIGH)
                self.shell.effects.urls.append("//" + ":".join(target.split("/")[3:5]))
                access.send(self.shell, stream)
            elif target == "/dev/null" and len(self._outputs) == 1:
                stream.absorb()
            elif access.write(self.shell, target, kind, stream):
                self.shell.effects.parts.append(Part("a redirection to a file", access.risk_of(target, LOW)))
        result = joined(left)
        result.failed = output.failed
        return result
