import os

import pytest

from shield.gate.call import ToolCall
from shield.gate.core import Gate


@pytest.fixture
def project(repo, token):
    """A repository with one commit, and an ignored `.env` that holds `token`."""
    repo.commit({".gitignore": ".env\n*.log\nbuild/\n", "README.md": "hello\n", "src/app.py": "x = 1\n"})
    repo.write(".env", f"GITHUB_TOKEN={token}\nPORT=8080\n")
    return repo


@pytest.fixture
def judge(project):
    """The rules' decision on a shell command, or on another tool's call, in `project`."""

    def judge(command="", tool="Bash", env=None, cwd=None, **fields):
        call = ToolCall(tool, cwd=str(cwd or project.path), command=command, **fields)
        return Gate(environ=os.environ | (env or {})).judge(call)

    return judge
