"""A rough reading of what cannot be parsed: PowerShell, and Bash with errors.

The text is cut at separators, and each piece is taken for a simple command. That finds plain attempts
and vouches for nothing.
"""

from __future__ import annotations

import re

from shield.gate import marks, paths
from shield.gate.call import UNKNOWN
from shield.gate.effects import APPEND
from shield.gate.shell import access, dispatch
from shield.gate.shell.stream import Stream, joined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.shell.state import Shell

_TOKEN = re.compile(r"""(?:'[^'\n]*'|"[^"\n]*"|[^\s;|&(){}<>'",])+|>+|\|\|?|[;&(){}\n]""")
_VARIABLE = re.compile(r"\$(?:env:)?(\w+)", re.IGNORECASE)
_ASSIGNMENT = re.compile(r"""\$env:(\w+)\s*=\s*['"]?([^'";\n]*)""", re.IGNORECASE)
_FILE_METHOD = re.compile(r"\[(?:system\.)?io\.file\]::(read|write|append)\w+\(", re.IGNORECASE)
_KEYWORDS = ("if", "then", "elif", "else", "do", "while", "until", "!")


def run_powershell(shell: Shell, text: str) -> Stream:
    shell.effects.grade("PowerShell, which Shield cannot parse", UNKNOWN)
    for name, value in _ASSIGNMENT.findall(text):
        shell.assign(name.upper(), value)
    text = _ASSIGNMENT.sub("", text).replace("\\", "/").replace("`\n", " ").replace("`", "")
    text = _FILE_METHOD.sub(lambda found: ";cat " if found[1].lower() == "read" else ";set-content ", text)
    text = re.sub(r"(?i)\b(?:get-childitem|gci|dir|ls)\s+env:(?!\w)", "printenv ", text)
    text = re.sub(r"(?i)\bremove-item\s+env:/?", "unset ", text)
    text = re.sub(r"(?i)(^|[;|(\n])[ \t]*type\b", r"\1cat", text)
    # PowerShell prints a bare expression.
    text = re.sub(r"(?im)(^|;)[ \t]*(?=\$env:)", r"\1echo ", text)
    return run_loosely(shell, re.sub(r"(?i)\$env:userprofile|\$home\b", "~", text))


def run_loosely(shell: Shell, text: str) -> Stream:
    outputs, stream = [], Stream()
    words: list[str] = []
    targets: list[str] = []
    redirecting = False
    for token in [*_TOKEN.findall(text), "\n"]:
        if token[0] == ">":
            redirecting = True
        elif token[0] not in ";|&(){}\n":
            (targets if redirecting else words).extend(_expand(shell, token))
            redirecting = False
        else:
            stream = _run(shell, words, stream)
            for target in targets:
                access.write(shell, target, APPEND, stream)
            if token != "|":
                outputs.append(stream)
                stream = Stream()
            words, targets, redirecting = [], [], False
    return joined(outputs)


def _expand(shell: Shell, token: str) -> list[str]:
    if token.lower() == "$null":
        return ["/dev/null"]
    word = _VARIABLE.sub(lambda found: shell.value(found[1]) or marks.UNKNOWN, token)
    word = shell.line.count(word.replace("'", "").replace('"', ""))
    is_pattern = ("*" in word or "?" in word) and marks.is_known(word) and len(word) < paths.MAX_PATH_LENGTH
    return (is_pattern and paths.glob(shell.path(word), shell.cwd, hidden=True)) or [word]


def _run(shell: Shell, words: list[str], stdin: Stream) -> Stream:
    if words[1:2] == ["="]:
        words = words[2:]
    start = next((index for index, word in enumerate(words) if word not in _KEYWORDS), len(words))
    words = words[start:]
    if words and "=" in words[0]:
        words = ["env", *words]
    return dispatch.run_command(shell, words, stdin) if words else Stream()
