"""Redacting `logging` records and structlog events."""

from __future__ import annotations

import logging
import sys
import threading
import traceback
import weakref
from collections import UserString
from collections.abc import Callable, Mapping, MutableMapping, Sequence, Set
from itertools import islice
from typing import Any

from shield.errors import explain
from shield.redact.objects import Copier
from shield.redact.redactor import Redactor

_STANDARD = frozenset(vars(logging.makeLogRecord({})))
_RECORD_SIZE = len(_STANDARD)
_PLAIN = frozenset({str, int, float, bool, type(None)})

_lock = threading.Lock()
_active: tuple[Redactor, ...] = ()
_installed = False


def redact_logging(redactor: Redactor | None = None) -> Callable[[], None]:
    """Redact every record of every logger before any handler sees it. Gives a function that undoes this."""
    global _active, _installed
    chosen = redactor or Redactor()
    with _lock:
        _active += (chosen,)
        if not _installed:
            _installed = True
            _wrap_logging()

    def undo() -> None:
        global _active
        with _lock:
            _active = tuple(other for other in _active if other is not chosen)

    return undo


def _wrap_logging() -> None:
    # A logger's filters miss its children's records, a handler's filters miss handlers added later, and a
    # record factory runs before `extra` is attached. Every logged record passes `callHandlers`, complete.
    call_handlers, passes = logging.Logger.callHandlers, logging.Handler.filter
    latest: Callable[[], object] = object

    def redact(record: logging.LogRecord) -> None:
        nonlocal latest
        for redactor in _active:
            try:
                redact_record(redactor, record)
            except Exception as error:  # logging must neither fail its caller nor leak
                _withhold(record, error)
        latest = weakref.ref(record)

    def redact_and_call(self: logging.Logger, record: logging.LogRecord) -> None:
        redact(record)
        call_handlers(self, record)

    def filter_and_redact(self: logging.Handler, record: logging.LogRecord) -> Any:
        """A handler's filters may add to a record, and one from a queue has passed no logger here."""
        verdict = passes(self, record)
        if verdict and (self.filters or record is not latest()):
            redact(verdict if isinstance(verdict, logging.LogRecord) else record)
        return verdict

    logging.Logger.callHandlers = redact_and_call  # type: ignore[method-assign]
    logging.Handler.filter = filter_and_redact  # type: ignore[method-assign, assignment]


def redact_record(redactor: Redactor, record: logging.LogRecord) -> None:
    """A clean record is left as it is."""
    if not _is_plainly_clean(redactor, record):
        _redact_message(redactor, record)
        _redact_extra(redactor, vars(record))
    if record.exc_info:
        if (redacted := _redacted_traceback(redactor, record.exc_info)) is not None:
            # Handlers that format the exception themselves fall back to the text.
            record.exc_info, record.exc_text = None, redacted
    elif record.exc_text:
        record.exc_text = redactor.text(record.exc_text)
    if record.stack_info:
        record.stack_info = redactor.text(record.stack_info)


def _is_plainly_clean(redactor: Redactor, record: logging.LogRecord) -> bool:
    """One scan clears the usual record, whose arguments and fields are a few strings and numbers."""
    arguments, fields = record.args or (), record.__dict__
    if type(record.msg) is not str or type(arguments) is not tuple:
        return False
    if (text := _message_of(record)) is None:
        return False
    for argument in arguments:
        # A string that is not shown whole may have been cut short, as by `%.20s`.
        if argument not in text if type(argument) is str else type(argument) not in _PLAIN:
            return False
    if len(fields) > _RECORD_SIZE:
        for name, value in islice(reversed(fields.items()), len(fields) - _RECORD_SIZE):
            if type(value) not in _PLAIN:
                return False
            text += f'\n"{name}": "{value}"'
    return redactor.is_plainly_clean(text)


def _redact_message(redactor: Redactor, record: logging.LogRecord) -> None:
    message = _message_of(record)
    redacted = None if message is None else redactor.text(message)
    copier = _ShownCopier(redactor)
    record.msg, record.args = copier.copy(record.msg), copier.copy(record.args)
    if redacted is None:
        return
    # Formatters may rely on the arguments, so they are kept if masking them one by one was enough.
    again = _message_of(record)
    may_differ = redacted is message or isinstance(record.msg, Mapping)
    if again != redacted and not (may_differ and again and redactor.text(again) is again):
        record.msg, record.args = redacted, ()


def _message_of(record: logging.LogRecord) -> str | None:
    try:
        return record.getMessage()
    except Exception:  # the handler will report this, quoting the format and its arguments
        return None


def _redact_extra(redactor: Redactor, fields: dict[str, Any]) -> None:
    copier = _ShownCopier(redactor)
    for name in fields.keys() - _STANDARD:
        if not _is_structlog_internal(name):
            fields[name] = copier.copy(fields[name], str(name))


def _redacted_traceback(redactor: Redactor, exc_info: Any) -> str | None:
    """The traceback with its chain and notes, masked; or None if it holds no secret."""
    text = "".join(traceback.format_exception(*exc_info)).removesuffix("\n")
    redacted = redactor.text(text)
    shown = repr(exc_info[1])
    return None if redacted is text and redactor.text(shown) is shown else redacted


def _withhold(record: logging.LogRecord, error: Exception) -> None:
    for name in vars(record).keys() - _STANDARD:
        setattr(record, name, None)
    record.msg, record.args = f"[message withheld, since it could not be redacted: {explain(error)}]", ()
    record.exc_info = record.exc_text = record.stack_info = None


def _is_structlog_internal(name: object) -> bool:
    return name in ("_record", "_logger", "_from_structlog")


class _ShownCopier(Copier):
    """A log shows an object by its `str` or `repr`, so live objects are judged by those and never rebuilt."""

    def other(self, item: Any, key: str) -> Any:
        if isinstance(item, Mapping | Sequence | Set) and not isinstance(item, UserString):
            plain = dict(item) if isinstance(item, Mapping) else list(item)
            copied = self.copy(plain, key)
            if copied is not plain:
                return copied
        try:
            text, shown = str(item), repr(item)
        except Exception:  # a handler that tried the same would print the error, which may quote a secret
            return f"<unprintable {type(item).__name__}>"
        new_text, new_shown = self.copy(text, key), self.copy(shown, key)
        return item if new_text is text and new_shown is shown else _Shown(new_text, new_shown)


class _Shown(str):
    """Stands in for an object whose text held a secret."""

    __slots__ = ("_shown",)
    _shown: str

    def __new__(cls, text: str, shown: str = "") -> _Shown:
        self = super().__new__(cls, text)
        self._shown = shown
        return self

    def __repr__(self) -> str:
        return self._shown


class StructlogProcessor:
    """A structlog processor. Put it just before the renderer."""

    def __init__(self, redactor: Redactor | None = None) -> None:
        self._redactor = redactor or Redactor()

    def __call__(self, logger: object, method: str, event: MutableMapping[str, Any]) -> dict[str, Any]:
        kept = {name: event[name] for name in event if name == "exc_info" or _is_structlog_internal(name)}
        shown = {name: value for name, value in event.items() if name not in kept}
        redacted: dict[str, Any] = _ShownCopier(self._redactor).copy(shown) | kept
        if exc_info := _exc_info_of(kept.get("exc_info")):
            # As text, also when it is clean: a rich renderer would go on to print local variables.
            del redacted["exc_info"]
            redacted["exception"] = self._redactor.text(
                "".join(traceback.format_exception(*exc_info)).rstrip()
            )
        return redacted


def _exc_info_of(given: Any) -> Any:
    if isinstance(given, BaseException):
        return type(given), given, given.__traceback__
    exc_info = given if isinstance(given, tuple) else sys.exc_info() if given else (None,)
    return exc_info if exc_info[0] else None
