"""Exceptions written in policy: switched-off rules, path patterns and filters."""

from __future__ import annotations

from shield import globs
from shield.guard.sighting import POLICY_PATH
from shield.policy.settings import LAYERS, REPOSITORY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from shield.guard.sighting import Sighting
    from shield.policy.schema import Filter, Policy


def is_disabled(policy: Policy, sighting: Sighting, names: set[str]) -> bool:
    """`names` are the rule's id and its aliases."""
    return any(
        names & {rule.lower() for rule in rules} and _may_excuse(policy, layer, sighting)
        for layer, rules in policy.by_layer("scan.disabled_rules")
    )


def policy_excuse(policy: Policy, sighting: Sighting, names: set[str]) -> str:
    """What in the policy excuses a sighting. Empty if nothing does."""
    for layer, patterns in policy.by_layer("exceptions.paths"):
        if _on_path(patterns, sighting.path) and _may_excuse(policy, layer, sighting):
            return f"a path pattern in the {layer} policy"
    for item in policy.exceptions.filters:
        if item.rules and not names & {rule.lower() for rule in item.rules}:
            continue
        met = list(_conditions(item, sighting))
        if (all(met) if item.condition == "all" or not met else any(met)) and _may_excuse(
            policy, item.layer, sighting
        ):
            return f"a filter in the {item.layer} policy"
    return ""


def _may_excuse(policy: Policy, layer: str, sighting: Sighting) -> bool:
    """A layer cannot excuse what a higher one added."""
    if layer == REPOSITORY and not policy.exceptions.allowlist:
        return False
    if sighting.rule == POLICY_PATH:
        authors = [
            author for author, patterns in policy.sensitive_paths if globs.matches(patterns, sighting.path)
        ]
    else:
        authors = [rule.layer for rule in policy.rules if rule.id == sighting.rule]
    return all(LAYERS.index(layer) <= LAYERS.index(author) for author in authors)


def _on_path(patterns: list[str], path: str) -> bool:
    """A pattern for an archive covers its members."""
    return globs.matches(patterns, path.replace("!", "/")) or globs.matches(patterns, path)


def _conditions(item: Filter, sighting: Sighting) -> Iterator[bool]:
    from shield.detect.patterns import compile_regex

    def any_found(patterns: list[str], text: bytes) -> bool:
        return any(compile_regex(pattern).search(text) for pattern in patterns)

    if item.globs:
        yield _on_path(item.globs, sighting.path)
    if item.paths:
        yield any_found(item.paths, sighting.path.encode("utf-8", "surrogateescape"))
    if item.regexes:
        targets = {
            "secret": sighting.value,
            "match": sighting.lead + sighting.value,
            "line": sighting.line_text,
        }
        yield bool(sighting.value) and any_found(item.regexes, targets[item.target])
    if item.stopwords:
        yield any(word.lower().encode() in sighting.value.lower() for word in item.stopwords)
    if item.commits:
        yield (sighting.commit or "") in {commit.lower() for commit in item.commits}
