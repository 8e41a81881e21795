import pytest

from shield.gate.call import ALLOW, DENY, FileChange
from tests.support import write_user_policy

STEPS = """
[gate.steps.docs]
tools = ["Read", "Write", "Bash(git status*)"]
restricted_paths = [".github/workflows/**"]
[gate.steps.hidden]
restricted_paths = ["src/**"]
explain = false
[gate.steps.release]
manual = true
"""


@pytest.fixture(autouse=True)
def policy(home):
    write_user_policy(STEPS)


def write(judge, path):
    return judge(tool="Write", changes=[FileChange(path, content="")], env={"SHIELD_STEP": "docs"})


def test_a_step_limits_tools_and_paths(judge):
    assert write(judge, "docs/a.md").action == ALLOW
    assert write(judge, "docs/../.github/workflows/a.yml").cause == "step"
    assert judge("git status", env={"SHIELD_STEP": "docs"}).action == ALLOW
    assert judge("git status; ls", env={"SHIELD_STEP": "docs"}).cause == "step"
    assert judge("ls").action == ALLOW


@pytest.mark.parametrize("command", ["cat src/app.py", "touch src/a", "rm -r src"])
def test_a_step_can_keep_its_reason_to_itself(judge, command):
    decision = judge(command, env={"SHIELD_STEP": "hidden"})
    assert decision.cause == "step"
    assert "src" not in decision.reason and "hidden" not in decision.reason


def test_a_manual_step_leaves_everything_to_a_person(judge):
    assert judge(tool="Read", paths=["README.md"], env={"SHIELD_STEP": "release"}).cause == "manual"


def test_an_unknown_step_is_an_error(judge):
    assert judge("ls", env={"SHIELD_STEP": "typo"}).cause == "error"


def test_a_repository_cannot_widen_a_step(judge, project):
    project.write(
        ".shield.toml", '[gate.steps.docs]\ntools = ["Write", "Bash"]\nrestricted_paths = ["!**"]\n'
    )
    assert judge("ls", env={"SHIELD_STEP": "docs"}).action == DENY
    assert write(judge, ".github/workflows/a.yml").action == DENY
