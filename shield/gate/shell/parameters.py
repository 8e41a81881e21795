"""The forms of `${...}`."""

from __future__ import annotations

from shield.gate import marks, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.shell.words import Expander

_OPERATORS = (":-", ":=", ":+", ":?", "##", "%%", "//", "^^", ",,", "-", "=", "+", "?", "#", "%", "/", ":")
# Trimming tries every cut, so it is worked out only for values of a path's size.
_MAX_TRIMMED = 1024


def expand_parameter(expander: Expander, start: int, end: int) -> str:
    """The value of the expansion whose inside is `source[start:end]`."""
    shell, source = expander.shell, expander.source
    prefix = source[start : start + 1] if end - start > 1 and source[start] in b"#!" else b""
    name_start = start + len(prefix)
    position = name_start + 1
    while position < end and (source[position : position + 1].isalnum() or source[position] == ord("_")):
        position += 1
    name = source[name_start:position].decode("utf-8", "replace")
    value = shell.value(name)
    if source[position : position + 1] == b"[" and (close := source.find(b"]", position, end)) > 0:
        index = expander.text(position + 1, close)
        if value is not None and index.isdecimal():
            value = next(iter(value.split(marks.FIELD)[int(index[:9]) :]), "")
        position = close + 1
    if prefix == b"!":
        value = shell.value(value) if value and marks.is_known(value) else None
    operator = next((op for op in _OPERATORS if source.startswith(op.encode(), position, end)), "")
    operand = expander.text(position + len(operator), end)
    if prefix == b"#":
        return "0"
    if operator.lstrip(":") == "+":
        return operand
    if operator.lstrip(":") in ("-", "=") and not value:
        if "=" in operator:
            shell.assign(name, operand)
        return operand
    if value is None:
        return marks.UNKNOWN
    if position == end or operator.lstrip(":") in ("-", "=", "?"):
        return value
    if not marks.is_known(value + operand) or len(value) > _MAX_TRIMMED:
        return marks.obscured(value + operand)
    return _edited(value, operator, operand)


def _edited(value: str, operator: str, operand: str) -> str:
    if operator in ("^^", ",,"):
        return value.upper() if operator == "^^" else value.lower()
    if operator in ("#", "##", "%", "%%"):
        cuts = range(len(value) + 1)[:: 1 if operator in ("#", "%%") else -1]
        if operator[0] == "#":
            return next((value[cut:] for cut in cuts if paths.wildcard(operand, value[:cut])), value)
        return next((value[:cut] for cut in cuts if paths.wildcard(operand, value[cut:])), value)
    old, _, new = operand.partition("/")
    if operator in ("/", "//") and old and len(new) < _MAX_TRIMMED and not any(c in old for c in "*?[#%"):
        return value.replace(old, new, 1 if operator == "/" else -1)
    offset, _, length = operand.partition(":")
    if operator == ":" and offset.isdecimal() and (length.isdecimal() or not length):
        return value[int(offset[:9]) :][: int(length[:9]) if length else None]
    return marks.UNKNOWN
