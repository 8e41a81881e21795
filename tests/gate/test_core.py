import pytest

from shield.gate.call import ALLOW, DENY, ToolCall
from shield.gate.core import Gate


def test_decide_remembers_repeated_blocks(project):
    def decide(command):
        return Gate().decide(ToolCall("Bash", cwd=str(project.path), session="one", command=command))

    assert decide("touch a").action == ALLOW
    assert [decide("git commit -n").action for _ in range(3)] == [DENY] * 3
    assert decide("touch a").action != ALLOW


def test_a_broken_policy_denies(judge, project):
    project.write(".shield.toml", "[gate]\nmood = 1\n")
    assert (judge("ls").action, judge("ls").cause) == (DENY, "error")


def test_a_reason_never_quotes_a_secret(judge, token):
    decision = judge(f"touch /etc/{token}")
    assert decision.action == DENY and token not in decision.reason


@pytest.mark.parametrize(
    "command",
    [
        "echo " + "a" * (1 << 20),
        "echo " + "$(echo " * 100 + ")" * 100,
        "( " * 5000 + "ls" + " )" * 5000,
        "env " * 100 + "ls",
        "a=aaaaaaaa; " + "a=$a$a; " * 40,
        ":;" * 30_000,
        "[ a ] && " * 600 + "ls",
    ],
    ids=["size", "substitutions", "subshells", "wrappers", "expansion", "steps", "tests"],
)
def test_input_past_a_limit_is_denied(judge, command):
    decision = judge(command)
    assert (decision.action, decision.cause) == (DENY, "unreadable")


def test_long_ordinary_input_is_within_the_limits(judge):
    assert judge(" && ".join(["ls"] * 1000)).action == ALLOW
    assert judge("cat > a.txt <<'EOF'\n" + "a line of text\n" * 20_000 + "EOF").action == ALLOW
