"""Following a script's statements in order: lists, pipes, branches, loops and functions.

Commands are taken to succeed unless they are known to fail, and every branch is analysed.
"""

from __future__ import annotations

from shield.gate import marks
from shield.gate.call import UNKNOWN
from shield.gate.shell import dispatch, redirects, words
from shield.gate.shell.stream import Stream, joined, unknown
from shield.gate.shell.syntax import Script

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from tree_sitter import Node

    from shield.gate.shell.state import Line, Shell

# Loops are followed value by value until the line has taken this many steps.
_MAX_UNROLLED_STEPS = 10_000
_SIMPLE = ("command", "declaration_command", "unset_command")
_SUBSTITUTIONS = ("command_substitution", "process_substitution", "expansion", "string")
_STATEMENTS = (*_SIMPLE, "list", "pipeline", "redirected_statement", "subshell", "compound_statement")


def run_text(shell: Shell, text: str, stdin: Stream | None = None) -> Stream:
    """Analyse shell text as if `shell` ran it."""
    with shell.line:
        script = Script(shell.line.count(text))
        if script.mended or not marks.is_known(text):
            shell.effects.grade("shell text that Shield cannot fully read", UNKNOWN)
        output = Walker(shell, script, stdin).block([script.root])
        output = joined([output, *_run_uncalled(shell.line, script)])
        if script.broken:
            from shield.gate.shell.loose import run_loosely

            shell.effects.unchecked = "the command does not parse as Bash"
            output = joined([output, run_loosely(shell, text)])
        return output


def _run_uncalled(line: Line, script: Script) -> Iterator[Stream]:
    """A function that the script defines and does not call may be called by a later line."""
    while keys := [key for key in line.uncalled if key[0] is script]:
        for shell, name, node in filter(None, (line.uncalled.pop(key, None) for key in keys)):
            caller = shell.fork()
            caller.functions[name] = (script, node)
            yield dispatch.run_command(caller, [name, marks.UNKNOWN], Stream())


class Walker:
    def __init__(self, shell: Shell, script: Script, stdin: Stream | None = None) -> None:
        self.shell = shell
        self.script = script
        self.stdin = stdin or Stream()

    def forked(self, stdin: Stream | None = None) -> Walker:
        return Walker(self.shell.fork(), self.script, stdin or self.stdin)

    def branch(self) -> Walker:
        walker = self.forked()
        walker.shell.is_sure = False
        return walker

    def block(self, nodes: Sequence[Node]) -> Stream:
        return joined([self.run(node) for node in nodes if node.is_named and node.type != "comment"])

    def run(self, node: Node, attached: Sequence[Node] = ()) -> Stream:
        """Analyse a statement. `attached` are redirections that the grammar hung above it."""
        with self.shell.line:
            if node.type in _SIMPLE:
                return self._simple(node, attached)
            if node.type == "redirected_statement":
                return self._redirected(node, attached)
            if node.type == "list":
                return self._list(node, attached)
            if node.type == "pipeline":
                return self._pipeline(node, attached)
            if node.type == "negated_command":
                return joined([self.run(node.named_children[0], attached), Stream()])
            if node.type in redirects.KINDS:  # as in `$(< file)`
                return self._bare_redirections([node])
            if not attached:
                return self._compound(node)
            plumbing = redirects.Redirections(self, attached)
            return plumbing.deliver(Walker(self.shell, self.script, plumbing.stdin)._compound(node))

    def _compound(self, node: Node) -> Stream:
        kind = node.type
        if kind == "subshell":
            return self.forked().block(node.children)
        if kind == "variable_assignment":
            self.shell.assign(*self._assignment(node))
        elif kind == "function_definition":
            name = self.script.text(node.named_children[0]).decode("utf-8", "replace")
            self.shell.functions[name] = (self.script, node)
            self.shell.line.uncalled[self.script, node.id] = (self.shell, name, node)
        elif kind == "for_statement":
            return self._for(node)
        elif kind == "while_statement":
            return self._while(node)
        elif kind in ("if_statement", "case_statement", "c_style_for_statement"):
            return self._branches(node)
        elif kind in ("program", "do_group", "variable_assignments", "ERROR") or (
            node.children[:1] and node.children[0].type == "{"
        ):
            return self.block(node.children)
        else:
            self._scan(node)
        return Stream()

    def _scan(self, node: Node) -> None:
        """Analyse the substitutions inside a test, an arithmetic command or a pattern."""
        pending = [node]
        while pending:
            node = pending.pop()
            if node.type in _STATEMENTS and not self.script.source.startswith(b"((", node.start_byte):
                self.run(node)
            elif node.type in _SUBSTITUTIONS or not node.child_count:
                words.Expander(self.shell, self.script).text(node.start_byte, node.end_byte)
            else:
                pending += reversed(node.named_children)

    def _simple(self, node: Node, attached: Sequence[Node]) -> Stream:
        shell, script = self.shell, self.script
        children = [child for child in node.children if child.type != "comment"]
        prefixes = [c for c in children if c.type == "variable_assignment" and node.type == "command"]
        plumbing = redirects.Redirections(
            self, [*(c for c in children if c.type in redirects.KINDS), *attached]
        )
        others = [c for c in children if c.type not in redirects.KINDS and c not in prefixes]
        spans = script.word_spans([*others, *plumbing.stray_words])
        script.broken |= script.joins_lines(spans)
        name = script.source[slice(*spans[0])] if spans else b""
        expander = words.Expander(shell, script, name in (b"export", b"env"))
        declared = {c.start_byte: c for c in others if c.type == "variable_assignment"}
        argv: list[str] = []
        for start, end in spans:
            if start in declared:
                argv.append("=".join(self._assignment(declared[start], end)))
            else:
                argv += expander.words([(start, end)])
                expander.loads_variables &= len(argv) == 1 or "=" in "".join(argv[-1:])
        before = dict(shell.variables) if prefixes else {}
        assigned = [self._assignment(prefix) for prefix in prefixes]
        for variable, value in assigned:
            shell.assign(variable, value)
        output = dispatch.run_command(shell, argv, plumbing.stdin) if argv else Stream()
        for variable, _ in assigned if argv else ():
            shell.variables.pop(variable, None)
            if variable in before:
                shell.variables[variable] = before[variable]
        return plumbing.deliver(output)

    def _assignment(self, node: Node, end: int = 0) -> tuple[str, str]:
        target, operator = node.children[:2]
        name, bracket, _ = self.script.text(target).decode().partition("[")
        expander = words.Expander(self.shell, self.script)
        self._scan(target)
        is_array = node.children[-1].type == "array"
        if is_array:
            items = [item for item in node.children[-1].named_children if item.type != "comment"]
            value = marks.FIELD.join(expander.words(self.script.word_spans(items)))
        else:
            value = expander.text(operator.end_byte, end or node.end_byte)
        if (operator.type == "+=" or bracket) and (before := self.shell.value(name)):
            value = self.shell.line.count(before + (marks.FIELD if is_array or bracket else "") + value)
        return name, value

    def _bare_redirections(self, nodes: Sequence[Node]) -> Stream:
        plumbing = redirects.Redirections(self, nodes)
        argv = words.Expander(self.shell, self.script).words(self.script.word_spans(plumbing.stray_words))
        return plumbing.deliver(
            dispatch.run_command(self.shell, argv, plumbing.stdin) if argv else plumbing.stdin
        )

    def _redirected(self, node: Node, attached: Sequence[Node]) -> Stream:
        own = [child for child in node.children if child.type in redirects.KINDS]
        body = node.child_by_field_name("body")
        output = self.run(body, [*own, *attached]) if body else self._bare_redirections([*own, *attached])
        self.block([child for child in node.children if child.type == "ERROR"])
        # The grammar puts the rest of a here-document's first line inside the redirection.
        for document in own:
            right = document.child_by_field_name("right")
            for child in document.named_children:
                if child == right:
                    output = joined([output, self.run(child)])
                elif child.type == "pipeline":
                    output = Walker(self.shell, self.script, output).block(child.children)
        return output

    def _list(self, node: Node, attached: Sequence[Node]) -> Stream:
        links: list[tuple[str, Node]] = []
        while node.type == "list":  # a long list nests to the left
            children = [child for child in node.children if child.type != "comment"]
            links.append((children[-2].type, children[-1]))
            self.block(children[1:-2])
            node = children[0]
        outputs = [self.run(node)]
        failed = outputs[0].failed
        for link in reversed(links):
            operator, statement = link
            runs = failed == (operator == "||")
            walker = self if runs else self.branch()
            outputs.append(walker.run(statement, attached if link is links[0] else ()))
            if runs:
                failed = outputs[-1].failed
            else:
                self.shell.merge(walker.shell)
        return joined(outputs)

    def _pipeline(self, node: Node, attached: Sequence[Node]) -> Stream:
        stream = self.stdin
        stages = [child for child in node.named_children if child.type != "comment"]
        for stage in stages:
            stream = self.forked(stream).run(stage, attached if stage is stages[-1] else ())
        return stream

    def _branches(self, node: Node) -> Stream:
        arms = [c for c in node.named_children if c.type in ("elif_clause", "else_clause", "case_item")]
        first = [child for child in node.named_children if child not in arms]
        walkers, outputs = [], []
        for statements in (first, *(arm.children for arm in arms)):
            walkers.append(self.branch())
            outputs.append(walkers[-1].block(statements))
        for walker in walkers:
            self.shell.merge(walker.shell)
        if moved := [walker.shell.cwd for walker in walkers if walker.shell.cwd != self.shell.cwd]:
            self.shell.cwd = moved[0]
            self.shell.effects.grade("a change of folder that depends on a condition", UNKNOWN)
        return joined(outputs)

    def _for(self, node: Node) -> Stream:
        variable, body = node.child_by_field_name("variable"), node.child_by_field_name("body")
        if not variable or not body:
            return self.block(node.children)
        spans = self.script.word_spans(node.children_by_field_name("value"))
        values = words.Expander(self.shell, self.script).words(spans) if spans else self.shell.arguments[1:]
        outputs = []
        for value in self._rounds(values):
            self.shell.assign(self.script.text(variable).decode(), value)
            outputs.append(self.run(body))
            if self._is_spent():
                break
        return joined(outputs)

    def _while(self, node: Node) -> Stream:
        """A loop that reads lines is followed once for each line; any other, once."""
        condition = b" ".join(map(self.script.text, node.children_by_field_name("condition")))
        if b"read" not in condition.split():
            return self.block(node.children)
        outputs = []
        for line in self._rounds(self.stdin.text().replace("\0", "\n").splitlines()):
            outputs.append(Walker(self.shell, self.script, Stream(line)).block(node.children))
            if self._is_spent():
                break
        return joined([*outputs, unknown()])

    def _rounds(self, values: list[str]) -> Iterator[str]:
        from shield.gate.shell.sampling import telling

        return telling(self.shell, values or [marks.UNKNOWN])

    def _is_spent(self) -> bool:
        if self.shell.line.steps < _MAX_UNROLLED_STEPS:
            return False
        self.shell.effects.unchecked = "a loop has too many rounds to follow"
        return True
