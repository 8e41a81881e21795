import json

import pytest

from shield.gate.call import ALLOW, ASK, DENY, NONE, FileChange
from tests.support import write_user_policy


def use(**keys):
    write_user_policy("[gate]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items()))


@pytest.mark.parametrize(
    ("rule", "denied", "spared"),
    [
        (
            "git push --force*",
            ["git push origin main --force", "git -C . push -uf", "ls; sudo git push --force-with-lease"],
            ["git push origin main", "echo git push --force", "git commit -m 'git push --force'"],
        ),
        ("rm -rf *", ["rm -fr a", "rm a -r -f", "/bin/rm --recursive --force a"], ["rm a", "rm -r a"]),
        ("rm -rf build", ["rm -r -f build"], ["rm -rf src"]),
        ("npm publish:*", ["npm publish", "bash -c 'npm publish --tag x'"], ["npm pack"]),
        ("terraform apply*", ["terraform -chdir=a apply -auto-approve"], ["terraform plan"]),
        ("kubectl delete *", ["kubectl -n prod delete pod a"], ["kubectl get pod delete"]),
        ("curl -X POST*", ["curl example.com --request POST"], ["curl -X GET example.com"]),
        ("sudo *", ["env A=1 sudo ls"], ["ls sudo"]),
        ("deploy --prod*", ["./deploy now --prod"], ["./deploy now"]),
    ],
)
def test_shell_rules_match_parsed_commands(judge, rule, denied, spared):
    use(deny=[f"Bash({rule})"])
    assert [c for c in denied + spared if judge(c).cause == f"rule:Bash({rule})"] == denied


def test_path_rules_hold_for_tools_and_the_shell(judge, project):
    use(deny=["Read(**/internal*)", "Edit(/docs/**)"])
    project.write("src/internal.txt", "needle\n")
    assert judge(tool="Read", paths=["src/internal.txt"]).action == DENY
    assert judge("head src/int*").action == DENY
    assert judge("grep -r needle src").action == DENY
    assert judge("grep -r other src").action == ALLOW
    assert judge(tool="Write", changes=[FileChange("docs/a.md", content="")]).action == DENY
    assert judge("touch docs/a.md").action == DENY
    assert judge("touch src/docs/a.md").action == ALLOW


def test_whole_tools_and_servers(judge):
    use(deny=["WebSearch", "mcp__chat", "WebFetch(domain:example.org)"])
    assert judge(tool="WebSearch").action == DENY
    assert judge(tool="mcp__chat__post").action == DENY
    assert judge(tool="mcp__chatter__post").action == ASK
    assert judge(tool="WebFetch", urls=["https://EXAMPLE.org/a"]).action == DENY
    assert judge(tool="WebFetch", urls=["https://a.dev/example.org"]).action == ALLOW


def test_deny_comes_before_ask_and_ask_before_allow(judge):
    use(deny=["Bash(make clean)"], ask=["Bash(make *)"], allow=["Bash"])
    assert [judge(c).action for c in ("make clean", "make all", "pytest")] == [DENY, ASK, ALLOW]
    assert judge("cat .env").action == DENY


def test_rules_hold_in_every_mode(judge):
    use(mode="plan", allow=["Bash(pytest *)"], ask=["Bash(touch *)"])
    assert [judge(c).action for c in ("pytest -q | tail", "touch a")] == [ALLOW, DENY]
    use(mode="full_access", containment="vm", ask=["Bash(touch *)"])
    assert judge("touch a").action == ASK


@pytest.mark.parametrize(
    "command",
    [
        "npm test && rm -rf src",
        "npm test $(rm a)",
        "npm test > out",
        "PATH=. npm test",
        "./npm test",
        "npm tests",
    ],
)
def test_an_allow_rule_covers_only_what_it_names(judge, command):
    use(allow=["Bash(npm test:*)"])
    assert judge("cd src && npm test -- -q", has_prompts=True).action == ALLOW
    assert judge(command, has_prompts=True).action == NONE


def test_a_malformed_rule_is_an_error_with_its_place(judge):
    use(deny=["Bash(git push"])
    assert "policy.toml:2" in judge("ls").reason


def test_an_allow_rule_need_not_name_what_the_mode_runs_anyway(judge):
    use(mode="auto_approval", allow=["Bash(pytest:*)"])
    assert judge("mkdir -p out && pytest -q > out/log").action == ALLOW
    assert judge("pytest && rm -r out").action == ASK
