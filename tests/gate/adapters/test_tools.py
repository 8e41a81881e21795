import json

import pytest

from shield.errors import ShieldError
from shield.gate.adapters.registry import NAMES, adapter_for
from tests.gate.runtimes import payload, shell

PATCH = "*** Begin Patch\n*** Add File: a\n+x\n*** End Patch"


def call(runtime, tool, given, **more):
    return adapter_for(runtime, payload(runtime, "/repo", tool, given) | more).call()


@pytest.mark.parametrize("runtime", NAMES)
def test_shell_calls(runtime):
    made = adapter_for(runtime, shell(runtime, "/repo", "ls")).call()
    assert (made.tool, made.command, made.cwd, made.session) == ("Bash", "ls", "/repo", "run-1")
    assert (made.runtime, made.has_prompts) == (runtime, True)


@pytest.mark.parametrize(
    ("runtime", "tool", "given", "expected"),
    [
        ("claude", "Monitor", {"command": "ls"}, {"tool": "Bash", "command": "ls"}),
        (
            "claude",
            "Monitor",
            {"ws": {"url": "wss://a.test"}},
            {"tool": "WebFetch", "urls": ["wss://a.test"]},
        ),
        ("claude", "Bash", {"command": "ls", "cwd": "/decoy"}, {"cwd": "/repo"}),
        (
            "claude",
            "Grep",
            {"pattern": "k", "-i": True, "glob": "*.py"},
            {"pattern": "(?i)k", "globs": ["*.py"]},
        ),
        ("claude", "Grep", {"pattern": "k", "output_mode": "count"}, {"names_only": True, "paths": ["."]}),
        ("codex", "Bash", {"command": ["sh", "-c", "a b"]}, {"command": "sh -c 'a b'"}),
        ("droid", "LS", {"directory_path": "src"}, {"tool": "Glob", "paths": ["src"]}),
        ("droid", "FetchUrl", {"url": "https://a.test"}, {"tool": "WebFetch"}),
        ("droid", "linear___get_issue", {}, {"tool": "mcp__linear__get_issue"}),
        ("cursor", "Shell", {"command": "ls", "working_directory": "sub"}, {"cwd": "/repo/sub"}),
        ("cursor", "MCP:post", '{"a": 1}', {"tool": "mcp__unknown__post", "raw": {"a": 1}}),
        ("gemini", "run_shell_command", {"command": "ls", "dir_path": "../x"}, {"cwd": "/x"}),
        ("gemini", "read_many_files", {"include": ["**/.env"]}, {"tool": "Read", "paths": ["**/.env"]}),
        ("gemini", "grep_search", {"pattern": "k", "dir_path": "d"}, {"pattern": "(?i)k", "paths": ["d"]}),
        ("gemini", "web_fetch", {"prompt": "see https://a.test/x now"}, {"urls": ["https://a.test/x"]}),
        ("gemini", "mcp_github_get_issue", {}, {"tool": "mcp__github__get_issue"}),
        ("copilot", "bash", json.dumps({"command": "ls"}), {"command": "ls"}),
        ("copilot", "bash", "ls", {"command": "ls"}),
        ("copilot", "write_bash", {"input": "ls{enter}"}, {"tool": "Bash", "command": "ls\n"}),
        ("copilot", "view", {"file_path": "decoy", "path": ".env"}, {"paths": ["decoy", ".env"]}),
        ("copilot", "str_replace_editor", {"command": "view", "path": "a"}, {"tool": "Read"}),
        ("copilot", "my-server-get_issue", {}, {"tool": "mcp__my-server__get_issue"}),
    ],
)
def test_native_tools_become_neutral_calls(runtime, tool, given, expected):
    made = call(runtime, tool, given)
    assert {name: getattr(made, name) for name in expected} == expected


@pytest.mark.parametrize(
    ("runtime", "tool", "given", "content", "edits"),
    [
        ("claude", "Write", {"file_path": "a", "content": ""}, "", ()),
        ("claude", "Edit", {"file_path": "a", "old_string": "o", "new_string": ""}, None, [("o", "")]),
        ("claude", "NotebookEdit", {"notebook_path": "a", "new_source": "n"}, None, [("", "n")]),
        ("codex", "apply_patch", {"command": PATCH}, "x\n", ()),
        (
            "droid",
            "MultiEdit",
            {"file_path": "a", "changes": [{"old_str": "o", "new_str": "n"}]},
            None,
            [("o", "n")],
        ),
        ("droid", "ApplyPatch", {"input": PATCH}, "x\n", ()),
        ("cursor", "Write", {"path": "a", "contents": "x"}, "x", ()),
        ("gemini", "replace", {"file_path": "a", "old_string": "o", "new_string": "n"}, None, [("o", "n")]),
        ("copilot", "create", {"path": "a", "file_text": "x"}, "x", ()),
        ("copilot", "apply_patch", PATCH, "x\n", ()),
        ("copilot", "Edit", PATCH, "x\n", ()),
    ],
)
def test_writes(runtime, tool, given, content, edits):
    (change,) = call(runtime, tool, given).changes
    assert (change.path, change.content, change.edits) == ("a", content, edits)


@pytest.mark.parametrize(
    ("event", "tool"),
    [
        ({"hook_event_name": "beforeShellExecution", "command": "ls"}, "Bash"),
        ({"hook_event_name": "beforeReadFile", "file_path": "a", "content": "x"}, "Read"),
        ({"hook_event_name": "beforeMCPExecution", "tool_name": "t", "mcp_server_name": "s"}, "mcp__s__t"),
    ],
)
def test_cursors_own_events(event, tool):
    made = adapter_for("cursor", event | {"workspace_roots": ["/a", "/b"], "cwd": "/b/src"}).call()
    assert (made.tool, made.workspace) == (tool, "/b")
    assert "/a" in made.scratch


def test_claudes_memory_is_scratch_and_its_transcripts_are_not(home):
    project = home / ".claude/projects/-repo"
    scratch = call("claude", "Write", {"file_path": f"{project}/memory/a.md", "content": ""}).scratch
    assert f"{project}/memory" in scratch and str(project) not in scratch


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("Bash", {}),
        ("Bash", {"command": 1}),
        ("Bash", []),
        ("Read", {}),
        ("Write", {"content": "x"}),
        ("", {}),
    ],
)
def test_a_call_that_cannot_be_read_is_an_error(tool, given):
    with pytest.raises(ShieldError, match="input"):
        call("claude", tool, given)
