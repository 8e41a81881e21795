"""`.gitleaks.toml`: custom rules, allowlists and disabled rules."""

from __future__ import annotations

import os
import re
import tomllib

from shield.detect.catalog import load_catalog
from shield.detect.paths import path_rules
from shield.errors import ShieldError
from shield.migrate.plan import Plan, Table, tables, texts
from shield.migrate.sources import Source, lies_within, read_source
from shield.model import WARN

_MAX_EXTEND_DEPTH = 2
# A file that defines this many of gitleaks' own rules is a copy of its defaults.
_COPIED_DEFAULTS = 20
_TOP_KEYS = {"title", "description", "minversion", "extend", "rules", "allowlist", "allowlists"}
_RULE_KEYS = {"id", "description", "regex", "secretgroup", "entropy", "path", "keywords", "tags"}
_RULE_KEYS |= {"skipreport", "required", "allowlist", "allowlists"}
_ALLOWLIST_KEYS = {"description", "condition", "commits", "paths", "regexes", "regextarget", "stopwords"}
_ALLOWLIST_KEYS |= {"targetrules"}
_CONDITIONS = {"": "any", "or": "any", "||": "any", "and": "all", "&&": "all"}
# A path pattern that only names endings, such as `(?i)\.(p12|pfx)$`.
_ENDINGS = re.compile(r"(?:\(\?i\))?(?:\^?\.[*+])?\\\.(?:(\w+)|\((?:\?:)?(\w+(?:\|\w+)*)\))\$")


def import_config(source: Source, root: str, plan: Plan) -> None:
    name = source.name
    config = _load(source, root, plan, depth=0)
    built_in = _built_in_names()
    rules: dict[str, Table] = config["rules"]
    copied = {key for key, rule in rules.items() if key in built_in and "regex" in rule}
    if len(copied) >= _COPIED_DEFAULTS:
        plan.leave(
            f"{name}: rules {', '.join(sorted(copied))}",
            "copies of gitleaks' defaults; Shield's own rules stand in, with the same allowlists",
        )
    else:
        copied = set()
    if rules and not config["defaults"] and not copied:
        plan.leave(name, "it replaces gitleaks' default rules, but Shield's built-in rules stay on")

    known = built_in | {key for key, rule in rules.items() if "regex" in rule}
    for key, rule in rules.items():
        place = f"{name}: rule {key}"
        if key not in copied:
            _add_rule(place, key, rule, plan)
        for number, allowlist in enumerate(rule["allowlists"], 1):
            _add_filter(f"{place}, allowlist {number}", allowlist, [key], known, plan)
    for number, allowlist in enumerate(config["allowlists"], 1):
        place = f"{name}: allowlist {number}"
        _add_filter(place, allowlist, texts(place, allowlist.get("targetrules")), known, plan)
    for key in config["disabled"]:
        if key in built_in:
            plan.disabled_rules.append(key)
        else:
            plan.leave(f"{name}: disabled rule {key}", "Shield has no rule of that name")


def _built_in_names() -> set[str]:
    names = {name for rule in load_catalog().rules for name in (rule["id"], *rule.get("aliases", ()))}
    return names | {rule.id for rule in path_rules()}


def _load(source: Source, root: str, plan: Plan, depth: int) -> Table:
    """A file's settings on top of those it extends: rules merge by id, and allowlists accumulate."""
    name = source.name
    try:
        [document] = tables(name, tomllib.loads(source.text))
    except (ValueError, RecursionError) as error:
        raise ShieldError(f"{name}: not valid TOML: {error}") from None
    _leave_unknown(name, document, _TOP_KEYS, plan)
    extend = next(iter(tables(f"{name}: extend", document.get("extend"))), {})
    _leave_unknown(f"{name}: extend", extend, {"usedefault", "path", "disabledrules"}, plan)

    config: Table = {"rules": {}, "allowlists": [], "disabled": [], "defaults": extend.get("usedefault")}
    if base := _text(name, extend, "path"):
        path = os.path.join(root, base)
        if depth < _MAX_EXTEND_DEPTH and os.path.isfile(path) and lies_within(root, path):
            config = _load(read_source(path, root), root, plan, depth + 1)
        else:
            plan.leave(f"{name}: extend.path {base}", "not in this repository, or extended too deeply")
    for key in texts(f"{name}: disabledRules", extend.get("disabledrules")):
        if config["rules"].pop(key, {}).get("regex") is None:
            config["disabled"].append(key)

    for number, rule in enumerate(tables(f"{name}: rules", document.get("rules")), 1):
        # Before version 8, rules had only a description.
        slug = re.sub(r"\W+", "-", _text(name, rule, "description").lower()).strip("-")
        key = _text(name, rule, "id").strip() or f"{slug or 'rule'}-{number}"
        inherited = config["rules"].get(key, {"allowlists": []})
        config["rules"][key] = inherited | rule | {"allowlists": inherited["allowlists"] + _lists(name, rule)}
    config["allowlists"] += _lists(name, document)
    return config


def _lists(place: str, table: Table) -> list[Table]:
    return [item for key in ("allowlist", "allowlists") for item in tables(f"{place}: {key}", table.get(key))]


def _text(place: str, table: Table, key: str) -> str:
    return "".join(texts(f"{place}: {key}", table.get(key)))


def _leave_unknown(place: str, table: Table, known: set[str], plan: Plan) -> None:
    if unknown := sorted(table.keys() - known):
        plan.leave(place, f"unsupported settings: {', '.join(unknown)}")


def _add_rule(place: str, key: str, rule: Table, plan: Plan) -> None:
    _leave_unknown(place, rule, _RULE_KEYS, plan)
    pattern, path = _text(place, rule, "regex"), _text(place, rule, "path")
    if rule.get("skipreport"):
        plan.leave(place, "it reports nothing itself (skipReport)")
    elif pattern:
        converted = {
            "id": key,
            "name": _text(place, rule, "description").strip(),
            "pattern": pattern,
            "secret_group": rule.get("secretgroup"),
            "entropy": rule.get("entropy"),
            "path": path,
            "keywords": [word for word in texts(place, rule.get("keywords")) if word.strip()],
        }
        if rule.get("required"):
            converted["level"] = WARN
            plan.leave(place, "Shield cannot require a second match nearby, so the rule only warns")
        plan.rules.append({field: value for field, value in converted.items() if value})
    elif key in _built_in_names():
        if changed := sorted(rule.keys() & {"secretgroup", "entropy", "path", "keywords"}):
            plan.leave(place, f"a built-in rule's {', '.join(changed)} cannot be changed")
    elif endings := _ENDINGS.fullmatch(path):
        plan.sensitive_paths += [f"*.{ending}" for ending in (endings[1] or endings[2]).split("|")]
    elif path:
        plan.leave(place, "it matches paths only; add a glob for them to scan.sensitive_paths")
    elif not rule["allowlists"]:
        plan.leave(place, "it has no regex, and Shield has no rule of that name")


def _add_filter(place: str, allowlist: Table, rules: list[str], known: set[str], plan: Plan) -> None:
    """Never excuses more than the allowlist did: without one of its conditions, an AND would."""
    _leave_unknown(place, allowlist, _ALLOWLIST_KEYS, plan)
    if unknown := [rule for rule in rules if rule not in known]:
        plan.leave(place, f"Shield has no rule named {', '.join(unknown)}")
        if unknown == rules:
            return
    condition = _CONDITIONS.get(_text(place, allowlist, "condition").lower())
    target = _text(place, allowlist, "regextarget").lower() or "secret"
    if condition is None or target not in ("secret", "match", "line"):
        plan.leave(place, "its condition or regexTarget is not one that gitleaks knows")
        return

    given = {key: texts(f"{place}: {key}", allowlist.get(key)) for key in ("paths", "regexes")}
    kept = {key: plan.usable_patterns(f"{place}, {key}", patterns) for key, patterns in given.items()}
    for key in ("stopwords", "commits"):
        given[key] = texts(f"{place}: {key}", allowlist.get(key))
        kept[key] = [word for word in given[key] if word.strip()]
    if not any(kept.values()) or (condition == "all" and any(given[key] and not kept[key] for key in kept)):
        plan.leave(place, "it is empty, or one of its conditions is unusable")
        return
    converted = {
        "reason": _text(place, allowlist, "description").strip(),
        "rules": [rule for rule in rules if rule in known],
        "condition": "all" if condition == "all" else "",
        "target": target if target != "secret" and kept["regexes"] else "",
        **kept,
    }
    plan.filters.append({field: value for field, value in converted.items() if value})
