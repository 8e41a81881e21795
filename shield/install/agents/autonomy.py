"""`shield doctor`'s check that agents which run without prompts have no credentials in reach."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator

from shield.errors import ShieldError
from shield.gate import paths
from shield.gate.sandbox.reach import scene_at, secret_variables, sensitive_files
from shield.install.agents import switches
from shield.install.agents.layout import LAYOUTS
from shield.install.checks import Check
from shield.policy.schema import Policy

_SHOWN = 5
# The settings with which a runtime neither asks nor confines.
_UNPROMPTED = {
    "claude": {"permissions.defaultMode": "bypassPermissions"},
    "codex": {"approval_policy": "never", "sandbox_mode": "danger-full-access"},
}
# A runtime cannot work without its own login, so that is no finding. The files are in its own folder.
_LOGINS = {
    "claude": ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"),
    "codex": ("OPENAI_API_KEY", "CODEX_API_KEY"),
    "droid": ("FACTORY_API_KEY",),
    "cursor": ("CURSOR_API_KEY",),
    "gemini": ("GEMINI_API_KEY",),
    "copilot": ("COPILOT_GITHUB_TOKEN",),
}


def autonomy_checks(root: str | None, policy: Policy, gated: Collection[str]) -> list[Check]:
    causes = list(_without_prompts(root, policy, gated))
    if not causes:
        return []
    detail = f"agents run without prompts ({'; '.join(causes)})"
    reachable = _credentials(root, policy, gated)
    if not reachable:
        return [Check("containment", True, f"{detail}, and no credentials are in reach")]
    listed = ", ".join(reachable[:_SHOWN])
    if len(reachable) > _SHOWN:
        listed += f" and {len(reachable) - _SHOWN} more"
    mend = (
        'set mode = "auto_approval" under [gate], or take these out of reach: start the agent in a container '
        "or with `shield run --sandbox`, and run `shield doctor` in there"
    )
    return [Check("containment", False, f"{detail} with live credentials in reach: {listed}", mend)]


def _without_prompts(root: str | None, policy: Policy, gated: Collection[str]) -> Iterator[str]:
    if policy.gate.mode == "full_access":
        yield f"mode full_access, containment {policy.gate.containment}"
    elif policy.gate.mode is None:  # Shield then leaves asking to the runtime
        for name, wanted in _UNPROMPTED.items():
            if name in gated and all(_setting(name, root, key) == value for key, value in wanted.items()):
                yield f"{LAYOUTS[name].title} sets " + ", ".join(map(" = ".join, wanted.items()))


def _setting(name: str, root: str | None, key: str) -> object:
    try:
        return next((value for _, value in switches.settings(LAYOUTS[name], root, key)), None)
    except (ShieldError, OSError):
        return None  # the runtime's own check reports the file


def _credentials(root: str | None, policy: Policy, gated: Collection[str]) -> list[str]:
    logins = {variable for name in gated for variable in _LOGINS[name]}
    own_folders = tuple(os.path.join(os.path.realpath(LAYOUTS[name].home()), "") for name in gated)
    found = sensitive_files(scene_at(root or os.getcwd(), policy, os.environ))
    files = [path for path in found if not path.startswith(own_folders) and _gives_access(path)]
    return files + [f"${name}" for name in secret_variables(policy, os.environ) if name not in logins]


def _gives_access(path: str) -> bool:
    """Shell histories and the system's password hashes are kept from agents too, but are no credentials."""
    return not path.endswith(("_history", "shadow")) and bool(paths.content_of(path, 1))
