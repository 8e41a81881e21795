"""Hook payloads as each runtime sends them, and replies as each reads them."""

import json
import os
import subprocess

from shield.install import launcher

NAMES = ("claude", "codex", "droid", "cursor", "gemini", "copilot")
_SHELLS = {"droid": "Execute", "cursor": "Shell", "gemini": "run_shell_command", "copilot": "bash"}
_EVENTS = {"cursor": ("preToolUse", "postToolUse"), "gemini": ("BeforeTool", "AfterTool")}


def payload(runtime, cwd, tool, given, session="run-1", output=None):
    """The event before a call, or after it if there is an output."""
    if runtime == "copilot":
        sent = {"sessionId": session, "timestamp": 1, "cwd": str(cwd), "toolName": tool, "toolArgs": given}
        result = {"resultType": "success", "textResultForLlm": output}
        return sent if output is None else sent | {"toolResult": result}
    event = _EVENTS.get(runtime, ("PreToolUse", "PostToolUse"))[output is not None]
    sent = {"hook_event_name": event, "cwd": str(cwd), "tool_name": tool, "tool_input": given}
    if runtime == "cursor":
        sent |= {"conversation_id": session, "cursor_version": "3", "workspace_roots": [str(cwd)], "cwd": ""}
        return sent if output is None else sent | {"tool_output": json.dumps(output)}
    sent |= {"session_id": session, "transcript_path": None, "permission_mode": "default"}
    return sent if output is None else sent | {"tool_response": output}


def shell(runtime, cwd, command, **more):
    return payload(runtime, cwd, _SHELLS.get(runtime, "Bash"), {"command": command}, **more)


class Answer:
    def __init__(self, done):
        self.code, self.stdout, self.stderr = done.returncode, done.stdout.decode(), done.stderr.decode()
        self.json = json.loads(self.stdout) if self.stdout else None
        body = (self.json or {}).get("hookSpecificOutput", self.json or {})
        self.action = body.get("permissionDecision") or body.get("permission") or body.get("decision")
        self.reason = body.get("permissionDecisionReason") or body.get("agent_message") or body.get("reason")


def gate(runtime, sent, *options, env=None, cwd=None):
    """Put a payload, or raw bytes, through the command that hooks run."""
    done = subprocess.run(
        launcher.command("gate", runtime, *options),
        input=sent if isinstance(sent, bytes) else json.dumps(sent).encode(),
        capture_output=True,
        env=os.environ | (env or {}),
        cwd=cwd,
        timeout=60,
    )
    return Answer(done)
