"""Code given to an interpreter on the command line: the paths, commands and variables that it names.

This reads string literals and what stands just before them. It finds plain uses, not hidden ones, which
is why inline code is always graded high.
"""

from __future__ import annotations

import os

from shield import leanre
from shield.gate import marks, paths
from shield.gate.call import HIGH
from shield.gate.effects import APPEND, REMOVE
from shield.gate.programs.environment import listing
from shield.gate.protections.guard_files import GuardFiles
from shield.gate.protections.sensitive import SensitiveFiles
from shield.gate.refusals import hook_skip, people_only, secret_shown
from shield.gate.shell import dispatch, walk
from shield.gate.shell.stream import Stream, joined
from shield.gate.shell.words import unescape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from shield.gate.shell.command import Command

# How much of the code around a literal is looked at.
_CONTEXT = 60
# A string, or a comment, in which a quotation mark opens nothing.
_LITERAL = leanre.constant(
    r"""(?s)('''|\"\"\"|['"`])((?:\\.|(?!\1)[^\\])*+)(?:\1|\Z)|(?<!\S)(?:#|(?<![\w)] )//) [^\n]*"""
)
_CONCATENATION = leanre.constant(r" ?[+.] ?")
_BETWEEN_ITEMS = leanre.constant(r"\s*\)?\s*[,/]\s*\[?\s*")
_RUNS = leanre.constant(
    r"\b(?:system|popen\w*|Popen|run|call|check_\w+|getoutput|exec\w*|spawn\w*|shell_exec|passthru|qx)\s*\(?\s*\[?\s*f?$"
)
_ONLY_NAMES = leanre.constant(
    r"(?:exists\w*|is_?file|isdir|load_dotenv|stat\w*|getsize|print|log|write|(?:ends|starts)[wW]ith|includes"
    r"|(?<!os)\.replace|==|!=|-[ef])\s*\(?\s*$"
    r"|\b(?:if|not|and|or) (?:[\w.]+ )?(?:not )?in [(\[{]$|config\(\{\s*path:\s*$"
)
_ONLY_NAMED_BY = leanre.constant(r"\s*\)\.(?:exists|is_file|stat)\(|\s+(?:not )?in\b")
_WRITES_BEFORE = leanre.constant(
    r"(?:(?:write|append)File\w*|createWriteStream|File\.write|file_put_contents|mkdir\w*|makedirs|>>?['\"]?,?)\s*\(?\s*$"
)
_WRITES_AFTER = leanre.constant(
    r"""\s*\)?\s*(?:,\s*(?:mode\s*=\s*)?['"](?:[wax]|r\+)[bt+]*['"]|\)\.(?:write_|touch|mkdir|open\(['"][wa]))"""
)
_REMOVES_BEFORE = leanre.constant(
    r"\b(?:(?:os\.|FileUtils\.|Deno\.|(?<!\.))remove|unlink\w*|rmtree|rmdir\w*|rm(?:Sync|_rf|_r|_f)?|delete|rename\w*)\s*\(?\s*$"
)
_CHANGES = leanre.constant(
    r"""(?i)write|append|unlink|remove|\brm|delete|rename|replace\(|chmod|truncate|copy|move|dump\(|>|['"][wax][bt+]*['"]"""
)
_COPIES_TREE = leanre.constant(r"copytree|make_archive|cpSync|cp_r|tarfile")
_OPENS = leanre.constant(
    r"(?i)open|read|file|load|copy|\bcp|move|rename|replace\(|link|zip|getline|values|config|source|<"
)
_ENVIRONMENT = leanre.constant(
    r"""(?:environ(?:\.get)?|getenv|process\.env|Deno\.env\.get|\bENV(?:IRON|\.fetch)?|_ENV)\b(?:\s*[\[({.]\s*['"]?(\w+))?"""
)
_PRINTS = leanre.constant(r"print|console\.|puts|\bp |\bpp |echo|say|stdout|dump")
_TESTS_ONLY = leanre.constant(
    r"(?:\bin|bool\(|len\(|Boolean\(|!|\bif|env\s*=|\*\*|\.\.\.|env:|sorted\(|list\(|keys\()\s*(?:os\.)?$"
)
_GIT_LIBRARY = leanre.constant(
    r"pygit2|dulwich|isomorphic-git|nodegit|rugged|simple-git|\bgit\.Repo\(|from git import"
)
_TESTED_BY = leanre.constant(r"""['"\])}]*\s*(?:is\b|[!=]=|\?|\.length|else\b)""")
_OWN_MODULES = leanre.constant(
    r"\bshield\.(?:cli|install|entry|guard\.granting|gate\.memory|policy\.approvals)\b"
)
_SHIPS = leanre.constant(r"(?i)(?:commit|push)\w*\(")
_URL = leanre.constant(r"(?:https?|ftp|wss?)://")
_CONNECTS = leanre.constant(
    r"urlopen|urlretrieve|requests\.|httpx|fetch\(|https?\.(?:get|request|client)|socket|axios|Net::HTTP|LWP"
)


def analyse_code(command: Command, code: str) -> Stream:
    shell = command.shell
    command.part.raise_to(HIGH)
    bare = _LITERAL.sub("", code)
    if _OWN_MODULES.search(code):
        raise people_only("Calling Shield's own modules")
    if _GIT_LIBRARY.search(code) and _SHIPS.search(bare):
        raise hook_skip("Committing or pushing through a library")
    if ("dotenv_values()" in code or "config().parsed" in code) and _PRINTS.search(code):
        command.read(".env")
    connects = bool(_CONNECTS.search(code))
    if connects:
        shell.effects.sends.append(code)
    literals: Literals | None = None
    outputs = [Stream(marks.UNKNOWN + _printed_variables(command, code, connects))]
    for before, chain, after in _chains(code):
        if _RUNS.search(before) or (before.endswith("`") and command.has("backquotes")):
            is_text = len(chain) == 1 or " " in chain[0]
            inner = shell.fork()
            outputs.append(
                walk.run_text(inner, chain[0]) if is_text else dispatch.run_command(inner, chain, Stream())
            )
        elif connects and _URL.match(chain[0]):
            shell.effects.urls.append(chain[0])
        else:
            literals = literals or Literals(command, code, bare)
            literals.consider(before, chain, after)
    return joined(outputs)


def _chains(code: str) -> Iterator[tuple[str, list[str], str]]:
    """Runs of literals with only commas between them, each with the code before it and after its first."""
    chain: list[str] = []
    before, after, end = "", "", 0
    for found in _LITERAL.finditer(code):
        if found[1] is None:
            continue
        if chain and _CONCATENATION.fullmatch(code, end, found.start()):
            chain[-1] += unescape(found[2])
            after, end = code[found.end() : found.end() + _CONTEXT] if len(chain) == 1 else after, found.end()
            continue
        if not chain or not _BETWEEN_ITEMS.fullmatch(code, end, found.start()):
            if chain:
                yield before, chain, after
            before = code[max(found.start() - _CONTEXT, 0) : found.start()] + "`" * (found[1] == "`")
            chain, after = [], code[found.end() : found.end() + _CONTEXT]
        chain.append(unescape(found[2]))
        end = found.end()
    if chain:
        yield before, chain, after


class Literals:
    """Judges the literals that may be paths. `bare` is the code without them."""

    def __init__(self, command: Command, code: str, bare: str) -> None:
        self._command = command
        self._seen: set[str] = set()
        self._hints = Stream(marks.UNKNOWN, hints=[code])
        self._opens_files = bool(_OPENS.search(bare))
        self._changes_files = bool(_CHANGES.search(code))
        self._copies_trees = bool(_COPIES_TREE.search(bare))
        self._sensitive = SensitiveFiles(command.shell.scene)
        self._guard = GuardFiles(command.shell.scene)

    def consider(self, before: str, chain: list[str], after: str) -> None:
        command, first = self._command, chain[0]
        before = before.removesuffix("`")
        if chain[0] in (">", ">>") and len(chain) > 1:  # Perl's open
            before, first = ">", chain[1]
        if _WRITES_BEFORE.search(before) or (_WRITES_AFTER.match(after) and not before.endswith("[")):
            if _may_be_path(first) and (
                command.has("redirects") or not before.rstrip().endswith(">") or before == ">"
            ):
                command.write(first, APPEND, self._hints)
            return
        if (
            _REMOVES_BEFORE.search(before)
            and _may_be_path(first)
            and os.path.lexists(command.shell.path(first))
        ):
            command.write(first, REMOVE)
            if "rename" not in before:
                return
        elif _ONLY_NAMES.search(before) or _ONLY_NAMED_BY.match(after):
            return
        combined = "/".join(chain)
        for word in dict.fromkeys([*chain, combined, "~/" + combined.lstrip("/")]):
            if _may_be_path(word) and word not in self._seen:
                self._seen |= {word} & set(chain)
                self._named(word.lstrip("<> "), is_guess=word.startswith("~/") and word not in chain)

    def _named(self, word: str, is_guess: bool) -> None:
        command, shell = self._command, self._command.shell
        for name in paths.glob(shell.path(word), shell.cwd) if "*" in word and "**" not in word else [word]:
            path = shell.path(name)
            kind = self._sensitive.reached(path, shell.effects.links)
            is_evident = os.path.isfile(path) or (
                not is_guess and ("/" in name or name.startswith((".env", "id_")))
            )
            if kind and is_evident and self._opens_files:
                command.read(name)
            elif self._copies_trees and not is_guess and os.path.isdir(path):
                command.read_tree(name)
            if self._changes_files and not is_guess and self._guard.holds(os.path.normpath(path)):
                command.write(name, APPEND, self._hints)


def _may_be_path(text: str) -> bool:
    return 0 < len(text) < 256 and text.isprintable() and "://" not in text and text.count(" ") < 2


def _printed_variables(command: Command, code: str, connects: bool) -> str:
    """Stand-ins for the secret variables that the code prints."""
    shown = ""
    # A text of several lines is data, such as the source of another program.
    code = _LITERAL.sub(lambda found: "" if "\n" in found[0] or not found[1] else found[0], code)
    for statement in code.replace(";", "\n").split("\n"):
        if not _PRINTS.search(statement) and not command.has("prints-result") and not connects:
            continue
        for found in _ENVIRONMENT.finditer(statement):
            before, after = (
                statement[max(found.start() - _CONTEXT, 0) : found.start()],
                statement[found.end() :][:_CONTEXT],
            )
            if _TESTS_ONLY.search(before) or _TESTED_BY.match(after):
                continue
            is_whole = found[1] in (None, "items", "values", "copy", "to_h", "inspect", "each")
            value = listing(command.shell).sketch if is_whole else command.shell.value(found[1]) or ""
            if connects and is_whole and (names := marks.secrets_in(value)):
                raise secret_shown(names[0], "send")
            if not connects or _PRINTS.search(before):
                shown += marks.obscured(value)
    return shown
