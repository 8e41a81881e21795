"""JSON for the hot paths: the standard library's C codec, without the cost of importing `json`.

`import json` pulls in `re` and `enum`, which together take as long as starting Python. The codec's
interface is private, so on any surprise from it the work goes to `json` after all.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

_WHITESPACE = " \t\r\n"


class _Options:
    """What the C scanner reads from a `json.JSONDecoder`."""

    strict = True
    parse_float = float
    parse_int = int
    parse_constant = float

    def __getattr__(self, hook: str) -> None:
        """No hook is set, whichever ones this Python has."""


def loads(text: str) -> Any:
    """Parse one document. Raises ValueError, or RecursionError if it is nested too deeply."""
    text = text.strip(_WHITESPACE)
    try:
        import _json

        value, end = _json.make_scanner(_Options())(text, 0)  # type: ignore[arg-type]
        if end == len(text):
            return value
    except Exception:
        pass  # a syntax error too, which only `json` can describe
    import json

    return json.loads(text)


def dumps(value: object, sort_keys: bool = False) -> str:
    """One line of ASCII."""
    try:
        import _json

        encode = _json.make_encoder(
            None, _refuse, _json.encode_basestring_ascii, None, ":", ",", sort_keys, False, True
        )
        return "".join(encode(value, 0))
    except Exception:
        import json

        return json.dumps(value, separators=(",", ":"), sort_keys=sort_keys)


def _refuse(value: object) -> NoReturn:
    raise TypeError(f"{type(value).__name__} has no JSON form")
