"""Copying a nested object with its text masked."""

from __future__ import annotations

import types
from collections.abc import ItemsView, KeysView, ValuesView

from shield.errors import ShieldError
from shield.redact.fields import field_spans, masked_key
from shield.redact.spans import mask, mask_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from shield.redact.redactor import Redactor

_PIN_BITS = range(10, 256)
_TEXTLESS = (
    *(type(None), bool, int, float, complex, range, type),
    *(types.FunctionType, types.BuiltinFunctionType, types.MethodType, types.ModuleType),
)


class Copier:
    """One walk over an object. Each part that holds no secret is returned itself, not a copy."""

    def __init__(self, redactor: Redactor) -> None:
        self.redactor = redactor
        # By id: finished parts with their copies, and how to make an empty copy of each part under way.
        self._done: dict[int, tuple[Any, Any]] = {}
        self._under_way: dict[int, Callable[[], Any]] = {}
        self._shells: dict[int, Any] = {}
        self._renamed: dict[bytes, bytes] = {}

    def copy(self, item: Any, key: str = "") -> Any:
        try:
            return self._copy(item, key)
        except RecursionError:
            raise ShieldError("the object is nested too deeply to redact") from None

    def _copy(self, item: Any, key: str) -> Any:
        if isinstance(item, str | bytes | bytearray):
            return self._text(item, key)
        if type(item) is int and item.bit_length() in _PIN_BITS:
            return self._number(item)
        if isinstance(item, _TEXTLESS):
            return item
        identity = id(item)
        if identity in self._done:
            return self._done[identity][1]
        if identity in self._under_way:  # a cycle, which must lead to the copy and not back to the original
            if identity not in self._shells:
                self._shells[identity] = self._under_way[identity]()
            return self._shells[identity]
        if type(item) is dict:
            copied = self._dict(item)
        elif type(item) in (list, tuple, set, frozenset):
            copied = self._collection(item, key)
        else:
            copied = self.other(item, key)
        self._under_way.pop(identity, None)
        self._done[identity] = (item, copied)
        return copied

    def _text(self, item: str | bytes | bytearray, key: str) -> Any:
        data = item.encode("utf-8", "surrogatepass") if isinstance(item, str) else bytes(item)
        spans = field_spans(self.redactor, key, data)
        if not spans:
            return item
        if isinstance(item, str):
            return mask_text(data, spans, "surrogatepass")
        return bytearray(mask(data, spans)) if isinstance(item, bytearray) else mask(data, spans)

    def _number(self, item: int) -> int | str:
        """A number that is a configured value as a whole, such as a PIN, becomes a marker."""
        digits = b"%d" % item
        spans = [
            span for span in self.redactor.configured.find(digits) if span.end - span.start == len(digits)
        ]
        return spans[0].replacement().decode() if spans and spans[0].verbatim else item

    def _key(self, key: Any) -> Any:
        if not isinstance(key, str):
            return masked_key(self.redactor, key, self._renamed) if isinstance(key, bytes) else self.copy(key)
        data = key.encode("utf-8", "surrogatepass")
        masked = masked_key(self.redactor, data, self._renamed)
        return key if masked is data else masked.decode("utf-8", "replace")

    def _dict(self, item: dict[Any, Any]) -> dict[Any, Any]:
        self._under_way[id(item)] = dict
        copied, changed = {}, False
        for key, value in list(item.items()):
            new_key, new_value = self._key(key), self._copy(value, _name_of(key))
            copied[new_key] = new_value
            changed = changed or new_key is not key or new_value is not value
        if id(item) in self._shells:
            shell: dict[Any, Any] = self._shells[id(item)]
            shell.update(copied)
            return shell
        return copied if changed else item

    def _collection(self, item: Any, key: str) -> Any:
        if type(item) is list:
            self._under_way[id(item)] = list
        copied, changed = [], False
        for value in list(item):
            copied.append(self._copy(value, key))
            changed = changed or copied[-1] is not value
        if id(item) in self._shells:
            self._shells[id(item)].extend(copied)
            return self._shells[id(item)]
        return type(item)(copied) if changed else item

    def other(self, item: Any, key: str) -> Any:
        """Any other object is taken apart and rebuilt as `copy` and `pickle` would do it."""
        if isinstance(item, types.MappingProxyType):
            original = dict(item)
            copied = self._copy(original, key)
            return item if copied is original else types.MappingProxyType(copied)
        if isinstance(item, KeysView | ValuesView | ItemsView):
            listed = list(item)
            return item if (copied := self._copy(listed, key)) is listed else copied
        try:
            recipe: Any = item.__reduce_ex__(4)
        except Exception:  # a lock, a socket, a generator: live things that hold no stored text
            return item
        if isinstance(recipe, str):
            return item
        build, arguments = recipe[:2]
        state, elements, pairs = (*recipe, None, None, None)[2:5]
        self._under_way[id(item)] = lambda: item
        new_arguments = self._copy(arguments, key)
        self._under_way[id(item)] = lambda: build(*new_arguments)
        contents = (state, list(elements or ()), dict(pairs or ()))
        new_contents = self._copy(contents, key)
        if id(item) in self._shells and self._shells[id(item)] is not item:
            return _filled(self._shells[id(item)], *new_contents)
        if new_arguments is arguments and new_contents is contents:
            return item
        return _filled(build(*new_arguments), *new_contents)


def _name_of(key: Any) -> str:
    return key if isinstance(key, str) else key.decode("latin-1") if isinstance(key, bytes) else ""


def _filled(shell: Any, state: Any, elements: list[Any], pairs: dict[Any, Any]) -> Any:
    if state is not None and hasattr(shell, "__setstate__"):
        shell.__setstate__(state)
    elif state is not None:
        attributes, slots = state if isinstance(state, tuple) else (state, None)
        if attributes:
            vars(shell).update(attributes)
        for name, value in (slots or {}).items():
            object.__setattr__(shell, name, value)
    for element in elements:
        shell.append(element)
    for key, value in pairs.items():
        shell[key] = value
    return shell
