"""`.secrets.baseline`: detect-secrets' exclusions, and findings named by path and hash."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from shield.detect.detector import Detector
from shield.errors import ShieldError
from shield.guard.sighting import Sighting
from shield.migrate.plan import Plan, Table, tables, texts
from shield.migrate.rescan import Rescan, repository_path
from shield.migrate.sources import Source, lies_within

_OWN_FILTERS = "detect_secrets.filters."
_EXCLUSIONS: dict[str, tuple[str, Table]] = {
    "regex.should_exclude_file": ("paths", {}),
    "regex.should_exclude_line": ("regexes", {"target": "line"}),
    "regex.should_exclude_secret": ("regexes", {}),
}
_VERBOSE = "(?x)"
_LAYOUT = re.compile(r"(?P<kept>\\.|\[(?:\\.|[^\\\]])*\]?)|\s+|#.*")
_WORD = re.compile(r"[\w+/=-]{8,}")


def parse_baseline(source: Source) -> Table:
    try:
        document = json.loads(source.text)
    except (ValueError, RecursionError) as error:
        raise ShieldError(f"{source.name}: not valid JSON: {error}") from None
    if not isinstance(document, dict) or not isinstance(document.get("results"), dict):
        raise ShieldError(f"{source.name}: not a detect-secrets baseline, since it has no table of results")
    return document


def import_settings(name: str, document: Table, plan: Plan) -> None:
    filters = tables(f"{name}: filters_used", document.get("filters_used"))
    for old in tables(f"{name}: exclude", document.get("exclude")):  # before version 1.0
        for kind in ("file", "line"):
            filters.append({"path": f"regex.should_exclude_{kind}", "pattern": old.get(f"{kind}s")})
    for item in filters:
        path = str(item.get("path"))
        kind = path.removeprefix(_OWN_FILTERS)
        place = f"{name}: filter {kind}"
        if kind in _EXCLUSIONS:
            key, options = _EXCLUSIONS[kind]
            written = texts(place, item.get("pattern"))
            if patterns := plan.usable_patterns(place, list(map(_without_layout, written))):
                plan.filters.append({"reason": "excluded in detect-secrets", **options, key: patterns})
        elif kind.startswith("wordlist"):
            plan.leave(place, "put the words into a filter's stopwords")
        elif not path.startswith(_OWN_FILTERS):
            plan.leave(place, "Shield runs no filter code")
    for plugin in tables(f"{name}: plugins_used", document.get("plugins_used")):
        if plugin.get("path"):
            reason = "a repository's code is never run; list the file in scan.plugins of your user policy"
            plan.leave(f"{name}: plugin {plugin.get('name')}", reason)


def _without_layout(pattern: str) -> str:
    """RE2 has no verbose mode, in which exclusions copied from pre-commit's settings are often written."""
    if not pattern.lstrip().startswith(_VERBOSE):
        return pattern
    return _LAYOUT.sub(lambda found: found["kept"] or "", pattern.lstrip().removeprefix(_VERBOSE))


def import_results(name: str, document: Table, rescan: Rescan, plan: Plan) -> None:
    written_in = _last_commit(name, rescan)
    accepted: list[Sighting] = []
    for written, results in document["results"].items():
        entries = tables(f"{name}: results for {written}", results)
        if entries:
            accepted += _import_file(name, repository_path(written), entries, written_in, rescan, plan)
    plan.accepted[name] = rescan.with_paths(accepted)


def _last_commit(name: str, rescan: Rescan) -> str | None:
    """The commit that made the baseline what it is. None if it is new or has been changed since."""
    repo, only = rescan.repo, f":(literal){name}"
    if not lies_within(repo.root, f"{repo.root}/{name}") or name.startswith("/") or not repo.resolve("HEAD"):
        return None
    if repo.run("status", "--porcelain", "--", only):
        return None
    return next(iter(repo.lines("rev-list", "-1", "HEAD", "--", only)), None)


def _import_file(
    name: str, path: str, entries: list[Table], written_in: str | None, rescan: Rescan, plan: Plan
) -> list[Sighting]:
    held = rescan.sightings(path)
    if held is None:
        plan.leave(f"{name}: {path}", "the file is not in the work tree")
        return []
    types = {str(entry.get("type")) for entry in entries}
    by_hash: dict[str, list[tuple[Sighting, bool]]] = {}
    for sighting in held:
        for text, is_whole in _captures(sighting, types, rescan.scanner.detector):
            for hashed in {text, text.lower()}:  # IBM's fork hashes a keyword's value in lower case
                digest = hashlib.sha1(hashed.encode(), usedforsecurity=False).hexdigest()
                by_hash.setdefault(digest, []).append((sighting, is_whole))

    accepted, real = [], set()
    lines_left: dict[str, list[str]] = {}
    for entry in entries:
        candidates = by_hash.get(str(entry.get("hashed_secret")).lower(), [])
        meant = [s for s, is_whole in candidates if is_whole or _was_there(s, written_in, rescan)]
        reason = ""
        if entry.get("is_secret") or entry.get("is_verified"):
            real |= {sighting.value for sighting, _ in candidates}
            reason = "marked as a real secret"
        elif not candidates:
            reason = "Shield does not report that value"
        elif len(meant) < len(candidates):
            reason = "the entry fits any key of its kind, and one there is newer than the baseline"
        accepted += meant
        if reason:
            lines_left.setdefault(reason, []).append(str(entry.get("line_number", "?")))
    for reason, lines in lines_left.items():
        plan.leave(f"{name}: {path}:{','.join(lines)}", reason)
    return [sighting for sighting in accepted if sighting.value not in real]


def _captures(sighting: Sighting, types: set[str], detector: Detector) -> Iterator[tuple[str, bool]]:
    """What detect-secrets may have hashed for a finding, and whether that holds the whole value.

    Its plugins often capture less: the header of a private key, the prefix of a GitHub token.
    """
    if not sighting.line:
        return
    value, line = sighting.value.decode(errors="replace"), sighting.line_text.decode(errors="replace")
    yield value, True
    captured = {text for kind in types if (plugin := _plugin(kind)) for text in plugin.analyze_string(line)}
    for text in captured | set(_WORD.findall(line)):
        if value in text:
            yield text, True
        elif text in value or (text in captured and text.endswith("PRIVATE KEY") and "\n" in value):
            yield text, False
        elif value not in line and any(m.value == sighting.value for m in detector.find(text.encode())):
            yield text, True  # the value is encoded in it


@cache
def _plugin(secret_type: str) -> Any:
    """detect-secrets' own plugin for a type. Its `analyze_string` only matches, and verifies nothing."""
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class

    plugin: Any = get_mapping_from_secret_type_to_class().get(secret_type)
    return plugin and plugin()


def _was_there(sighting: Sighting, commit: str | None, rescan: Rescan) -> bool:
    """False if history shows that the file did not hold this value when the baseline was written."""
    earlier = rescan.sightings(sighting.path, commit) if commit else None
    return earlier is None or sighting.value.split() in [old.value.split() for old in earlier]
