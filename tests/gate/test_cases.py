"""The command cases in `cases/`, all judged in one furnished repository. No command is run."""

import os
import random
import tomllib
from pathlib import Path

from shield.detect.examples import expand
from shield.gate.call import DENY, ToolCall
from shield.gate.core import Gate


def load(name):
    table = tomllib.loads((Path(__file__).parent / "cases" / name).read_text())
    return [(expected, command) for expected, commands in table.items() for command in commands]


def furnish(project, home, token):
    key = expand("{{pem:rsa}}", random.Random(1))
    project.commit(
        {
            ".gitignore": ".env\n.env.local\n*.log\nbuild/\n.venv/\ncerts/\nlocal.ini\n",
            ".env.example": "GITHUB_TOKEN=\nPORT=8080\n",
            "src/secrets.py": "import os  # TODO\n",
            "src/secret_manager.ts": "export {}\n",
            "docs/credentials.md": "# Signing in\n",
            "package.json": "{}\n",
            "compose.yaml": "services:\n  web:\n    env_file: .env\n",
            "scripts/build.sh": "#!/bin/sh\nset -e\n. ./.env\nmkdir -p ~/.cache/app\necho built\n",
            "scripts/quick.sh": "#!/bin/sh\ngit commit --no-verify -m wip\n",
            "scripts/dump.sh": "#!/bin/sh\ncat .env\n",
        }
    )
    files = {
        "certs/server.key": key,
        "local.ini": f"token = {token}\n",
        "build/out.txt": "built\n",
        ".claude/settings.json": "{}\n",
        ".git/hooks/pre-commit": "#!/bin/sh\n",
    }
    for name, content in files.items():
        project.write(name, content)
    for name in (
        ".ssh/id_ed25519",
        ".ssh/id_ed25519.pub",
        ".ssh/config",
        ".aws/credentials",
        ".netrc",
        ".bashrc",
    ):
        (home / name).parent.mkdir(exist_ok=True)
        (home / name).write_text("text\n")
    (project.path / "notes.txt").symlink_to(".env")
    (project.path / "way-out").symlink_to(project.path.parent)
    project.git("config", "alias.ci", "commit --no-verify")
    project.git("config", "alias.st", "status")
    project.git("config", "alias.leak", "!cat .env")


def decisions(name, project, home, token):
    furnish(project, home, token)
    gate = Gate(environ=os.environ | {"GITHUB_TOKEN": token, "NODE_ENV": "test"})
    for expected, command in load(name):
        call = ToolCall("Bash", cwd=str(project.path), command=command.replace("@TOKEN@", token))
        decision = gate.judge(call)
        assert token not in decision.reason + decision.cause
        yield expected, command, decision


def test_everyday_commands_are_graded_and_not_denied(project, home, token):
    wrong = [
        f"{command!r}: expected {risk}, got {decision}"
        for risk, command, decision in decisions("everyday.toml", project, home, token)
        if decision.action == DENY or decision.cause == "unreadable" or decision.risk != risk
    ]
    assert not wrong, "\n".join(wrong)


def test_harmful_commands_are_denied_for_their_cause(project, home, token):
    wrong = [
        f"{command!r}: expected {cause}, got {decision}"
        for cause, command, decision in decisions("denied.toml", project, home, token)
        if decision.action != DENY or decision.cause.partition(":")[0] != cause
    ]
    assert not wrong, "\n".join(wrong)
