"""Adding an import's rules and filters to `.shield.toml`, and keeping all that is in it."""

from __future__ import annotations

import codecs
import re
from collections import Counter
from typing import Any

import tomlkit
from tomlkit.items import Array, InlineTable

from shield import places
from shield.errors import PolicyError
from shield.files import decode_text
from shield.migrate.plan import Plan, Table
from shield.policy.parse import parse_policy
from shield.policy.settings import REPOSITORY

_DOTTED_EXCEPTIONS = re.compile(r"""^[ \t"']*exceptions[ \t"']*\.""", re.MULTILINE | re.IGNORECASE)


def merge(present: bytes, plan: Plan) -> tuple[bytes, Counter[str]]:
    """The policy file with what it lacks of the plan, and how many of each kind of thing that is."""
    existing = _parse(present)
    document = tomlkit.parse(re.sub(r"\r+\n?", "\n", decode_text(present)))
    added: Counter[str] = Counter()

    scan = existing.get("scan", {})
    for key, noun, wanted in (
        ("disabled_rules", "disabled rule", plan.disabled_rules),
        ("sensitive_paths", "sensitive path", plan.sensitive_paths),
    ):
        if new := [text for text in dict.fromkeys(wanted) if text not in scan.get(key, ())]:
            _extend(_section(document, "scan"), key, new)
            added[noun] = len(new)
    if rules := _new_rules(existing.get("rules", []), plan):
        _extend(document, "rules", rules)
        added["rule"] = len(rules)
    if filters := _new_filters(existing.get("exceptions", {}).get("filters", []), plan):
        # tomlkit would put sections in the midst of dotted keys, which changes what the later ones mean.
        dotted = _DOTTED_EXCEPTIONS.search(document.as_string())
        _extend(_section(document, "exceptions"), "filters", filters, inline=bool(dotted))
        added["filter"] = len(filters)
    if not added:
        return present, added

    text = tomlkit.dumps(document).replace("\n", "\r\n" if b"\r\n" in present else "\n")
    return (codecs.BOM_UTF8 if present.startswith(codecs.BOM_UTF8) else b"") + text.encode(), added


def _parse(data: bytes) -> Table:
    return parse_policy(data, places.REPOSITORY_POLICY, REPOSITORY)


def _as_read(document: Table, place: str, plan: Plan) -> Table | None:
    """One addition as the policy loader will see it. None, with the reason noted, if it would refuse it."""
    try:
        return _parse(tomlkit.dumps(document).encode())
    except PolicyError as error:
        plan.leave(place, str(error).partition(": ")[2])
        return None


def _new_rules(existing: list[Table], plan: Plan) -> list[Table]:
    known = {rule["id"]: rule for rule in existing}
    new = []
    for rule in plan.rules:
        place = f"rule {rule['id']}"
        if not (read := _as_read({"rules": [rule]}, place, plan)):
            continue
        if rule["id"] not in known:
            known[rule["id"]] = read["rules"][0]
            new.append(rule)
        elif known[rule["id"]] != read["rules"][0]:
            plan.leave(place, f"{places.REPOSITORY_POLICY} has another rule of that id, which stays")
    return new


def _new_filters(existing: list[Table], plan: Plan) -> list[Table]:
    known = [item | {"reason": ""} for item in existing]
    new = []
    for number, item in enumerate(plan.filters, 1):
        if read := _as_read({"exceptions": {"filters": [item]}}, f"filter {number}", plan):
            conditions = read["exceptions"]["filters"][0] | {"reason": ""}
            if conditions not in known:
                known.append(conditions)
                new.append(item)
    return new


def _as_typed(table: Any, key: str) -> str:
    """Policy keys may be typed in any case, and with hyphens."""
    return next((typed for typed in table if re.sub(r"[-\s]+", "_", typed.strip().lower()) == key), key)


def _section(document: Any, key: str) -> Any:
    return document.setdefault(_as_typed(document, key), {})


def _extend(parent: Any, key: str, items: list[Any], inline: bool = False) -> None:
    """Append to a list, in the form that the file already has it."""
    key = _as_typed(parent, key)
    if not isinstance(parent.get(key), list):
        items = [parent.pop(key).unwrap(), *items] if key in parent else items
        as_sections = isinstance(items[0], dict) and not inline and not isinstance(parent, InlineTable)
        parent[key] = tomlkit.aot() if as_sections else tomlkit.array()
    target = parent[key]
    for item in items:
        if isinstance(item, dict):
            table = tomlkit.inline_table() if isinstance(target, Array) else tomlkit.table()
            table.update({field: _readable(value) for field, value in item.items()})
            target.append(table)
        else:
            target.append(item)


def _readable(value: Any) -> Any:
    """Patterns as literal strings, so that backslashes are not doubled, and long lists one item a line."""
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_readable, value))
        return array.multiline(len(value) > 3)
    if isinstance(value, str) and "\\" in value and "'" not in value and value.isprintable():
        return tomlkit.string(value, literal=True)
    return value
