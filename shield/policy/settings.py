"""How a policy key is declared, and the ways in which its values from several layers merge."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    # One key's values as (layer, value), highest layer first.
    Offers = list[tuple[str, Any]]
    # Gives the effective value, and the layers that it came from (none: the default stands).
    Merge = Callable[["Setting", Offers], tuple[Any, list[str]]]

ORGANISATION = "organisation"
USER = "user"
REPOSITORY = "repository"
LAYERS = (ORGANISATION, USER, REPOSITORY)


class Setting:
    """One key.

    `kind` is "text", "flag", "count", "number", "regex", a list kind ("texts", "globs", "regexes", "files"),
    a tuple of choices from loosest to strictest, or a Table subclass. `shape` says how a Table is held:
    "one" (`[name]`), "list" (`[[name]]`) or "named" (`[name.X]`). `check` raises ValueError for a bad value.
    """

    __slots__ = ("kind", "default", "merge", "shape", "required", "check")

    def __init__(
        self,
        kind: str | tuple[str, ...] | type[Table],
        default: Any,
        merge: Merge,
        shape: str,
        required: bool,
        check: Callable[[Any], object] | None,
    ) -> None:
        self.kind = kind
        self.default = default
        self.merge = merge
        self.shape = shape
        self.required = required
        self.check = check


def highest(setting: Setting, offers: Offers) -> tuple[Any, list[str]]:
    """The highest layer that sets the key decides."""
    layer, value = offers[0]
    return value, [layer]


def nearest(setting: Setting, offers: Offers) -> tuple[Any, list[str]]:
    """The lowest layer that sets the key decides, unless the organisation sets it."""
    return highest(setting, offers if offers[0][0] == ORGANISATION else offers[::-1])


def strictest(setting: Setting, offers: Offers) -> tuple[Any, list[str]]:
    """The strictest value set decides: the later choice, false, or the smaller number."""
    choices = setting.kind
    layer, value = min(offers, key=lambda o: -choices.index(o[1]) if isinstance(choices, tuple) else o[1])
    return value, [layer]


def combined(setting: Setting, offers: Offers) -> tuple[Any, list[str]]:
    """Every layer's items count."""
    return [item for _, items in offers for item in items], [layer for layer, _ in offers]


def trusted(merge: Merge) -> Merge:
    """Merge without the repository, for a key that would give it power over the machine or an agent."""

    def merge_trusted(setting: Setting, offers: Offers) -> tuple[Any, list[str]]:
        kept = [offer for offer in offers if offer[0] != REPOSITORY]
        return merge(setting, kept) if kept else (setting.default, [])

    return merge_trusted


def setting(
    kind: str | tuple[str, ...] | type[Table],
    default: Any = None,
    merge: Merge = highest,
    *,
    shape: str = "one",
    required: bool = False,
    check: Callable[[Any], object] | None = None,
) -> Any:
    return Setting(kind, default, merge, shape, required, check)


class Table:
    """A TOML table whose keys are the class's `setting(...)` attributes, filled from checked plain data."""

    # For an item of a list or of a named table: the layer that holds it.
    layer = REPOSITORY

    def __init__(self, values: dict[str, Any]) -> None:
        self.layer = values.get("layer", REPOSITORY)
        for name, declared in self.settings().items():
            value, kind = values.get(name, declared.default), declared.kind
            if isinstance(kind, type):
                if declared.shape == "list":
                    value = [kind(item) for item in value or ()]
                elif declared.shape == "named":
                    value = {key: kind(item) for key, item in (value or {}).items()}
                else:
                    value = kind(value or {})
            setattr(self, name, value)

    @classmethod
    def settings(cls) -> dict[str, Setting]:
        return {name: value for name, value in vars(cls).items() if isinstance(value, Setting)}

    @classmethod
    def check(cls, values: dict[str, Any]) -> None:
        """Raise ValueError if one file's keys do not fit together."""
