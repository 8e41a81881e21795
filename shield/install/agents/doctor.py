"""`shield doctor`'s checks of agent runtimes: is each installed gate current, switched on and answering?"""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator

from shield.errors import ShieldError, explain
from shield.install.agents import edit, switches
from shield.install.agents.autonomy import autonomy_checks
from shield.install.agents.layout import (
    LAYOUTS,
    MANAGED,
    PROJECT,
    SCOPES,
    TIMEOUT_SECONDS,
    USER,
    HookFile,
    Layout,
)
from shield.install.checks import Check
from shield.policy.schema import Policy

_FLAGS = {PROJECT: "", USER: " --global", MANAGED: " --managed"}
# Denied in every mode. It is only ever shown to the gate.
_PROBE = "git commit --no-verify -m probe"


def agent_checks(root: str | None, policy: Policy) -> list[Check]:
    """One check for each installed gate, and one for each way that agents run without prompts."""
    installs = list(_installs(root))
    checks = [_check(layout, scope, file, root) for layout, scope, file in installs]
    return checks + autonomy_checks(root, policy, {layout.name for layout, _, _ in installs})


def _installs(root: str | None) -> Iterator[tuple[Layout, str, HookFile]]:
    for layout in LAYOUTS.values():
        for scope in SCOPES if root else (USER, MANAGED):
            if files := [file for file in layout.files(scope, root) if edit.mentions_gate(layout, file)]:
                yield layout, scope, files[0]


def _check(layout: Layout, scope: str, file: HookFile, root: str | None) -> Check:
    name = f"{layout.title} gate ({scope})"
    reinstall = f"shield install --agent {layout.name}{_FLAGS[scope]}"
    try:
        text = edit.read_text(file.path)
        # A repository's settings may hold any command, so only Shield's very own is ever run.
        if not edit.is_current(layout, file, text):
            stale = (
                f"the hook in {file.path} is stale: it was changed, or names another installation of Shield"
            )
            return Check(name, False, stale, reinstall)
        if ignored := edit.why_ignored(layout, file, text or ""):
            return Check(name, False, ignored, "remove them")
        first = layout.files(scope, root)[0]
        if first != file and os.path.exists(first.path):
            return Check(name, False, f"{first.path} hides the hooks in {file.path}", reinstall)
        if obstacle := switches.obstacle(layout, scope, file, root):
            return Check(name, False, *obstacle)
        if layout.name == "codex" and scope != MANAGED and not switches.codex_trusts(layout, file):
            skipped = "Codex skips the hook, because it is not trusted or is turned off"
            return Check(name, False, skipped, "start Codex and run /hooks")
        if failure := _probe(layout, root):
            return Check(name, False, failure, f"reinstall Shield, then run: {reinstall}")
    except (ShieldError, OSError) as error:
        return Check(name, False, explain(error), "mend that file")
    note = f". {layout.next_step}" if layout.next_step and scope != MANAGED else ""
    return Check(name, True, f"{file.path} denied a test call{note}")


def _probe(layout: Layout, root: str | None) -> str:
    """Why the installed command did not deny a call that it must deny, if it did not."""
    with tempfile.TemporaryDirectory() as scratch:
        payload = {"cwd": root or scratch, "tool_name": "Bash", "tool_input": {"command": _PROBE}}
        try:
            done = subprocess.run(
                layout.command(),
                shell=True,
                cwd=root or scratch,
                env=os.environ | {"XDG_STATE_HOME": scratch},  # keeps the probe out of the audit log
                input=json.dumps(payload).encode(),
                capture_output=True,
                timeout=TIMEOUT_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return "the hook did not answer in time"
    if done.returncode:
        return "the hook failed: " + done.stderr.decode("utf-8", "replace").partition("\n")[0]
    return "" if b'"deny"' in done.stdout else "the hook let a test call through that it must deny"
