"""How to start each real client against the scripted model, and how its model spells tool calls."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field

from tests.clients.model import URL


@dataclass
class Client:
    # Every prompt of the client's own is off, so that only Shield stands in the way.
    argv: list[str]
    shell: Callable
    read: Callable
    write: Callable
    env: dict[str, str] = field(default_factory=dict)
    # The files of the scratch HOME, given the repository.
    files: Callable = lambda _root: {}


def _codex_files(root):
    return {
        ".codex/config.toml": f"""
model = "gpt-5.5"
model_provider = "scripted"
model_providers.scripted = {{ name = "scripted", base_url = "{URL}/v1", wire_api = "responses" }}
features.plugins = false
projects.{json.dumps(str(root))}.trust_level = "trusted"
"""
    }


def _gemini_files(root):
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
    }
    return {
        ".gemini/settings.json": json.dumps(settings),
        ".gemini/trustedFolders.json": json.dumps({str(root): "TRUST_FOLDER"}),
    }


CLIENTS = {
    "claude": Client(
        ["claude", "--allowedTools", "Bash,Read,Write", "-p", "go"],
        shell=lambda command: ["Bash", {"command": command}],
        read=lambda path: ["Read", {"file_path": path}],
        write=lambda path, line: ["Write", {"file_path": path, "content": f"{line}\n"}],
        env={
            "ANTHROPIC_BASE_URL": URL,
            "ANTHROPIC_API_KEY": "unused",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        },
    ),
    "codex": Client(
        ["codex", "exec", "--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access", "go"],
        shell=lambda command: ["exec_command", {"cmd": command, "login": False}],
        read=lambda path: ["exec_command", {"cmd": f"sed -n 1,200p {path}", "login": False}],
        write=lambda path, line: [
            "apply_patch",
            f"*** Begin Patch\n*** Add File: {path}\n+{line}\n*** End Patch\n",
        ],
        files=_codex_files,
    ),
    "gemini": Client(
        ["gemini", "--yolo", "--model", "gemini-2.5-flash", "-p", "go"],
        shell=lambda command: ["run_shell_command", {"command": command}],
        read=lambda path: ["read_file", {"file_path": path}],
        write=lambda path, line: ["write_file", {"file_path": path, "content": f"{line}\n"}],
        env={"GOOGLE_GEMINI_BASE_URL": URL, "GEMINI_API_KEY": "unused"},
        files=_gemini_files,
    ),
    "copilot": Client(
        ["copilot", "--allow-all-tools", "-p", "go"],
        shell=lambda command: ["bash", {"command": command, "description": "step"}],
        read=lambda path: ["view", {"path": path}],
        write=lambda path, line: ["create", {"path": path, "file_text": f"{line}\n"}],
        env={
            "COPILOT_PROVIDER_BASE_URL": f"{URL}/v1",
            "COPILOT_MODEL": "scripted",
            "COPILOT_OFFLINE": "true",
        },
        files=lambda root: {".copilot/config.json": json.dumps({"trustedFolders": [str(root)]})},
    ),
}
