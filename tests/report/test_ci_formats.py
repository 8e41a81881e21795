import json
import os
import re
from pathlib import Path
from urllib.parse import unquote

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shield.model import BLOCK, UNSCANNED, WARN, Finding, Verdict
from shield.report import github, gitlab, sarif

ODD = "a b/ré,sumé:%0A\n::error::[x](y){0}`\x1b[31m#?.txt"
COMMIT = "ab" * 20


def verdict_of(*findings):
    verdict = Verdict("range", findings=list(findings))
    verdict.notes.append(f"excused by the allowlist: {ODD}")
    return verdict


def finding(path="app.py", level=BLOCK, line=3, rule="github-pat", commit=COMMIT):
    return Finding(
        rule, level, path, line, commit, "0f" * 8, title="Token", revoke="https://example.com/keys"
    )


VARIED = verdict_of(
    finding(ODD),
    finding("bad\udcff.txt", WARN, rule="generic-secret", commit=None),
    finding(".env", line=None, rule="env-file"),
    finding("<commit message>"),
    finding("/srv/a.zip!b", line=None, rule=UNSCANNED),
    finding(),
    finding(),
)


@pytest.mark.parametrize("verdict", [VARIED, Verdict("files")], ids=["varied", "clean"])
@pytest.mark.parametrize("form", [sarif, gitlab], ids=["sarif", "gitlab"])
def test_published_schema(form, verdict):
    variable = f"SHIELD_TEST_{form.__name__.rpartition('.')[2].upper()}_SCHEMA"
    if variable not in os.environ:
        pytest.skip(f"{variable} names no schema file")
    schema = json.loads(Path(os.environ[variable]).read_bytes())
    jsonschema.validate(json.loads(form.render(verdict)), schema, format_checker=jsonschema.FormatChecker())


def test_sarif_results():
    document = json.loads(sarif.render(VARIED))
    [run] = document["runs"]
    results = run["results"]
    locations = [result["locations"][0]["physicalLocation"] for result in results]
    uris = [location["artifactLocation"]["uri"] for location in locations]
    rules = run["tool"]["driver"]["rules"]
    assert document["version"] == "2.1.0"
    assert [rules[result["ruleIndex"]]["id"] for result in results] == [f.rule for f in VARIED.findings]
    assert [result["level"] for result in results[:2]] == ["error", "warning"]
    assert [location.get("region") for location in locations[1:3]] == [{"startLine": 3}, None]
    assert all(re.fullmatch(r"[\w%/.!-]+", uri, re.ASCII) for uri in uris[:4])
    assert (unquote(uris[0]), uris[1], unquote(uris[4])) == (ODD, "bad%FF.txt", "file:///srv/a.zip!b")
    assert r"\[x\](y){{0}}" in results[0]["message"]["text"]


def test_gitlab_vulnerabilities():
    document = json.loads(gitlab.render(VARIED))
    found = document["vulnerabilities"]
    assert {"analyzer", "scanner", "start_time", "end_time", "status", "type"} <= set(document["scan"])
    assert len({item["id"] for item in found}) == len(VARIED.findings)
    assert found[0]["location"] == {"file": ODD, "commit": {"sha": COMMIT}, "start_line": 3, "end_line": 3}
    assert re.fullmatch(r"`` [^\n]* ``", found[0]["description"])
    assert [item["severity"] for item in found[:2]] == ["Critical", "Low"]
    assert all(item["location"]["commit"]["sha"] and item["identifiers"] for item in found)
    json.dumps(document, ensure_ascii=False).encode()


def test_an_unread_part_fails_the_scan():
    verdict = verdict_of(finding(rule=UNSCANNED))
    assert json.loads(gitlab.render(verdict))["scan"]["status"] == "failure"
    assert not json.loads(sarif.render(verdict))["runs"][0]["invocations"][0]["executionSuccessful"]


def test_github_annotations():
    lines = github.render(VARIED).splitlines()
    assert len(lines) == len(VARIED.findings) + 1
    assert lines[1].startswith("::warning file=bad\\udcff.txt,line=3,title=")
    assert lines[2].startswith("::error file=.env,title=")
    assert lines[3].startswith("::error title=")
    assert github.render(Verdict("range")) == ""


@given(st.text(st.sampled_from(":,%0A\r\n=a #[é"), min_size=1))
def test_a_path_cannot_leave_its_annotation(path):
    annotation, notice = github.render(verdict_of(finding(path))).splitlines()
    properties = annotation.removeprefix("::error ").partition("::")[0].split(",")
    assert [item.partition("=")[0] for item in properties] == ["file", "line", "title"]
    assert unquote(properties[0]) == f"file={path}"
    assert notice.startswith("::notice ")
    assert notice.isprintable()


@pytest.mark.parametrize("form", ["sarif", "github", "gitlab"])
def test_the_command_prints_no_secret(form, repo, token):
    repo.commit({"odd, name.txt": f"{token} {token.encode().hex()}"})
    done = repo.shield("scan", "--range", "HEAD", "--format", form)
    assert done.returncode == 1
    assert "github-pat" in done.stdout
    assert not any(text in done.stdout + done.stderr for text in (token[8:20], token[8:20].encode().hex()))
