import pytest

from shield.gate.call import ALLOW, ASK, DENY, NONE
from tests.support import write_user_policy

# Safe, low, high and unknown.
COMMANDS = ("ls", "touch a", "rm -rf src", "frobnicate")


def actions(judge, **fields):
    return [judge(command, **fields).action for command in COMMANDS]


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("plan", [ALLOW, DENY, DENY, DENY]),
        ("request_approval", [ASK, ASK, ASK, ASK]),
        ("auto_approval", [ALLOW, ALLOW, ASK, ASK]),
        ("full_access", [ALLOW, ALLOW, ALLOW, ALLOW]),
    ],
)
def test_modes(judge, mode, expected):
    write_user_policy(f'[gate]\nmode = "{mode}"\ncontainment = "container"\n')
    assert actions(judge) == expected
    assert judge(tool="Read", paths=["README.md"]).action == ALLOW
    assert judge("cat .env").action == DENY


def test_the_default_depends_on_the_runtimes_own_prompts(judge):
    assert actions(judge) == [ALLOW, ALLOW, ASK, ASK]
    assert actions(judge, has_prompts=True) == [NONE] * 4


def test_the_users_mode_skips_prompts_and_a_repositorys_never_does(judge, project):
    project.write(".shield.toml", '[gate]\nmode = "auto_approval"\nallow = ["Bash"]\n')
    assert actions(judge, has_prompts=True) == [NONE, NONE, ASK, ASK]
    write_user_policy('[gate]\nmode = "auto_approval"\n')
    assert actions(judge, has_prompts=True) == [ALLOW, ALLOW, ASK, ASK]


def test_a_repository_cannot_grant_full_access(judge, project):
    write_user_policy('[gate]\ncontainment = "vm"\n')
    project.write(".shield.toml", '[gate]\nmode = "full_access"\ncontainment = "vm"\n')
    assert actions(judge) == [ALLOW, ALLOW, ASK, ASK]


def test_a_repository_can_tighten_the_mode(judge, project):
    write_user_policy('[gate]\nmode = "auto_approval"\n')
    project.write(".shield.toml", '[gate]\nmode = "plan"\n')
    assert judge("touch a").action == DENY


@pytest.mark.parametrize("containment", ["none", "worktree"])
def test_full_access_without_containment_is_a_policy_error(judge, containment):
    write_user_policy(f'[gate]\nmode = "full_access"\ncontainment = "{containment}"\n')
    decision = judge("ls")
    assert (decision.action, decision.cause) == (DENY, "error")
    assert "containment" in decision.reason


def test_a_scheduled_run_asks(judge):
    write_user_policy('[gate]\nmode = "full_access"\ncontainment = "vm"\n')
    assert actions(judge, env={"SHIELD_SCHEDULED": "1"}) == [ASK] * 4


def test_what_cannot_be_parsed_never_runs_unasked(judge):
    assert judge("echo 'open", has_prompts=True).action == ASK
    write_user_policy('[gate]\nmode = "full_access"\ncontainment = "vm"\nallow = ["Bash"]\n')
    assert judge("echo 'open").action == DENY
