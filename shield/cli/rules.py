"""`shield rules`: list the rules, or check them."""

from __future__ import annotations

import json
import os
from typing import Any

import click

from shield.detect.catalog import read_rules
from shield.detect.detector import Detector
from shield.detect.paths import path_rules
from shield.detect.selftest import failures
from shield.errors import BLOCKED, CLEAN, ShieldError
from shield.git.repository import find_root
from shield.model import BLOCK
from shield.policy.load import load_policy
from shield.policy.schema import Policy
from shield.terminal import printable

_FIELDS = ("name", "source", "revoke", "pattern")


@click.command("rules")
@click.argument("action", type=click.Choice(["list", "check"]), default="list")
@click.option("--check", is_flag=True, help="The same as `shield rules check`.")
@click.option("--id", "ids", multiple=True, metavar="RULE", help="Only this rule, in full. May be repeated.")
@click.option(
    "--format", "style", type=click.Choice(["text", "json", "jsonl"]), default="text", show_default=True
)
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
def command(action: str, check: bool, ids: tuple[str, ...], style: str, as_json: bool) -> int:
    """List the rules, or check them.

    `check` runs each built-in rule's examples through the detector, and compiles the rules and plugins
    in your policy. It exits with 1 if an example fails, and with 2 if the policy is broken.

    \b
    Examples:
      shield rules | grep -i stripe
      shield rules --id github-pat
      shield rules --format json
      shield rules check
    """
    policy = load_policy(find_root(os.getcwd()))
    rules = _chosen(_all_rules(policy), ids)
    style = "json" if as_json else style
    if check or action == "check":
        return _check(rules, style)
    described = [_described(rule, policy) for rule in rules]
    if style == "text":
        _print_details(described) if ids else _print_table(described)
    else:
        _print_json(described, style)
    return CLEAN


def _all_rules(policy: Policy) -> list[dict[str, Any]]:
    rules = [{"kind": "content", **rule} for rule in read_rules()]
    rules += [
        {"kind": "path", "id": rule.id, "name": rule.name, "level": rule.level} for rule in path_rules()
    ]
    for rule in policy.rules:
        fields = {key: getattr(rule, key) for key in ("id", "level", "pattern", "revoke")}
        rules.append({"kind": "policy", "name": rule.name or rule.id, **fields})
    for file in policy.scan.plugins:
        from shield.detect.plugins import load_plugins, rule_id

        rules += [
            {"kind": "plugin", "id": rule_id(plugin), "name": plugin.secret_type, "source": file}
            for plugin in load_plugins(file)
        ]
    return rules


def _chosen(rules: list[dict[str, Any]], ids: tuple[str, ...]) -> list[dict[str, Any]]:
    unknown = set(ids) - {rule["id"] for rule in rules}
    if unknown:
        raise ShieldError(f"no rule is named {min(unknown)!r}; `shield rules` lists them")
    return [rule for rule in rules if not ids or rule["id"] in ids]


def _described(rule: dict[str, Any], policy: Policy) -> dict[str, Any]:
    level = "off" if rule["id"] in policy.scan.disabled_rules else rule.get("level", BLOCK)
    fields = {key: rule.get(key) or None for key in _FIELDS}
    return {
        "id": rule["id"],
        "kind": rule["kind"],
        "level": level,
        **fields,
        "aliases": rule.get("aliases", []),
    }


def _check(rules: list[dict[str, Any]], style: str) -> int:
    """Loading the policy has already compiled its patterns, and listing its plugins has loaded them."""
    detector = Detector()
    problems = [
        {"id": rule["id"], "problem": problem} for rule in rules for problem in failures(rule, detector)
    ]
    if style == "text":
        for problem in problems:
            click.echo(f"{problem['id']}: {problem['problem']}")
        examples = sum(len(rule.get("matches", ())) + len(rule.get("passes", ())) for rule in rules)
        click.echo(f"{len(rules)} rules, {examples} examples: {len(problems)} failed")
    else:
        _print_json(problems, style)
    return BLOCKED if problems else CLEAN


def _print_table(rules: list[dict[str, Any]]) -> None:
    width = max(len(rule["id"]) for rule in rules)
    for rule in rules:
        click.echo(printable(f"{rule['id']:{width}}  {rule['level']:5}  {rule['kind']:7}  {rule['name']}"))


def _print_details(rules: list[dict[str, Any]]) -> None:
    for rule in rules:
        click.echo(printable(rule["id"]))
        for key, value in (rule | {"id": None, "aliases": ", ".join(rule["aliases"])}).items():
            if value:
                click.echo(printable(f"  {key:8} {value}"))


def _print_json(rows: list[dict[str, Any]], style: str) -> None:
    if style == "json":
        click.echo(json.dumps(rows, indent=2))
    else:
        for row in rows:
            click.echo(json.dumps(row))
