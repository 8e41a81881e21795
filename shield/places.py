"""Where Shield's files live. Spelled out here because platformdirs costs a hook 25 ms to import."""

import os
import sys

REPOSITORY_POLICY = ".shield.toml"
ALLOWLIST_FOLDER = ".shield"
ALLOWLIST = ALLOWLIST_FOLDER + "/allowlist"
# Under the git directory: what a person approved, and what an install replaced.
LOCAL_FOLDER = "shield"

PACKAGE = os.path.dirname(os.path.abspath(__file__))
_PACKAGED_DATA = os.path.join(PACKAGE, "data")
_DATA = _PACKAGED_DATA if os.path.isdir(_PACKAGED_DATA) else os.path.dirname(PACKAGE)


def data_path(*parts: str) -> str:
    """A file under `rules/` or `hooks/`, in a wheel or a checkout."""
    return os.path.join(_DATA, *parts)


def _user_dir(variable: str, unix: str, macos: str, windows: str) -> str:
    chosen = os.environ.get(variable, "")
    if not os.path.isabs(chosen):  # the XDG specification says to ignore a relative path
        default = {"darwin": macos, "win32": windows}.get(sys.platform, unix)
        chosen = os.path.normpath(os.path.expanduser("~/" + default))
    return os.path.join(chosen, "shield")


def config_dir() -> str:
    return _user_dir("XDG_CONFIG_HOME", ".config", ".config", "AppData/Roaming")


def cache_dir() -> str:
    return _user_dir("XDG_CACHE_HOME", ".cache", "Library/Caches", "AppData/Local/Cache")


def state_dir() -> str:
    return _user_dir("XDG_STATE_HOME", ".local/state", "Library/Application Support", "AppData/Local")


def organisation_dir() -> str:
    """Fixed on purpose: no variable or flag may move the organisation's policy."""
    return r"C:\ProgramData\shield" if sys.platform == "win32" else "/etc/shield"


def user_policy_path() -> str:
    return os.path.join(config_dir(), "policy.toml")


def organisation_policy_path() -> str:
    return os.path.join(organisation_dir(), "policy.toml")
